#include "framework/pipeline/shards/merge.hpp"

#include <CLI/CLI.hpp>

#include <memory>

#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/cli/publish.hpp"

namespace perfgate::cli {
namespace {

constexpr std::string_view k_merge_details = R"(
`run --shard` sorts workloads by name and deals them out in turn, and the shards share one error
rate. A shard passes if it gets no workload, or only ones that report while others gate.

This writes the reports, measurements and logs of the whole gate, and exits as `run` would have. It
exits with 2 if a shard is missing or repeated, or differs in its commit, its workloads, their
budgets, its base, `--accept-changes` or `--strict`. It also joins whole gates of one commit, such
as one for each GPU model, whose logs then get a folder each. A merged `report.html` draws its
timelines from outlines, since traces are not kept.
)";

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
  add_details(app, k_merge_details);
  add_path_flag(app, "--out", "DIR", flags->out,
                "Where the joined results go (default: perfgate-out)");
  return [flags](const Program&) {
    return publish(merge_folders({flags->folders.begin(), flags->folders.end()}, flags->out, say),
                   flags->out);
  };
}

}  // namespace perfgate::cli
