#include "framework/pipeline/shards/merge.hpp"

#include <CLI/CLI.hpp>

#include <memory>

#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/cli/publish.hpp"

namespace perfgate::cli {
namespace {

struct MergeFlags {
  std::vector<std::string> folders;
  std::string out = "perfgate-out";
};

}  // namespace

Action define_merge(CLI::App& app) {
  const auto flags = std::make_shared<MergeFlags>();
  app.add_option("DIR", flags->folders, "Output folders of 'perfgate run'")
      ->type_name("")
      ->required();
  add_path_flag(app, "--out", "DIR", flags->out,
                "Where the joined results go (default: perfgate-out)");
  return [flags](const Program&) {
    return publish(merge_folders({flags->folders.begin(), flags->folders.end()}, flags->out, say),
                   flags->out);
  };
}

}  // namespace perfgate::cli
