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

Action define_merge(CLI::App& app) {
  const auto flags = std::make_shared<MergeFlags>();
  app.add_option("DIR", flags->folders, "Output folders of 'perfgate run'")
      ->type_name("")
      ->required();
  add_path_flag(app, "--out", flags->out, "Where the joined results go (default: perfgate-out)")
      ->type_name("DIR");
  return [flags](const Program&) {
    return publish(merge_folders({flags->folders.begin(), flags->folders.end()}, flags->out, say),
                   flags->out);
  };
}

}  // namespace

Subcommand merge_command() {
  return {"merge", "Join the results of shards into one report", define_merge};
}

}  // namespace perfgate::cli
