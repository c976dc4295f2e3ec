#include <CLI/CLI.hpp>

#include <memory>

#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/pipeline/changed_files.hpp"

namespace perfgate::cli {
namespace {

constexpr std::string_view k_plan_details = R"(
It prints `run SUITE/WORKLOAD: REASON` or `skip SUITE/WORKLOAD` for each, as `run --changed-since`
would decide from their `paths`. If there is no `run` line, that command needs no GPU either.
)";

struct PlanFlags : SuiteFlags {
  std::string changed_since;
};

int plan_suites(const PlanFlags& flags) {
  const std::vector<Workload> workloads = flags.workloads();
  ChangedFiles changes(flags.changed_since, workloads.at(0).folder, flags.store());
  for (const Workload& workload : workloads) {
    const std::string title = Title{workload.suite, workload.name}.text();
    if (const std::optional<ReasonToRun> reason = changes.reason_to_run(workload)) {
      print(one_line("run " + title + ": " + reason->text) + "\n");
    } else {
      print(one_line("skip " + title) + "\n");
    }
  }
  return 0;
}

}  // namespace

Action define_plan(CLI::App& app) {
  const auto flags = std::make_shared<PlanFlags>();
  add_details(app, k_plan_details);
  flags->add_to(app);
  app.get_option("SUITE")->required();
  app.remove_option(app.get_option("--out"));
  add_path_flag(app, "--changed-since", "REF", flags->changed_since,
                "The git ref that the change builds on")
      ->required();
  return [flags](const Program&) { return plan_suites(*flags); };
}

}  // namespace perfgate::cli
