#include "framework/cli/publish.hpp"

#include <fstream>

#include "framework/cli/console.hpp"
#include "framework/system/git.hpp"
#include "framework/system/process.hpp"
#include "reporters/pages/annotations.hpp"
#include "reporters/pages/report.hpp"

namespace perfgate::cli {
namespace {

/// GitHub finds a file by its path from the repository's top.
Report with_repository_paths(Report report) {
  for (WorkloadReport& workload : report.workloads) {
    for (Check& check : workload.checks) {
      std::string& file = check.budget.place.file;
      if (const auto root = file.empty()
                                ? std::nullopt
                                : git_root(std::filesystem::absolute(file).parent_path())) {
        file = std::filesystem::proximate(file, *root).string();
      }
    }
  }
  return report;
}

void tell_actions(const Report& report) {
  Variables variables = current_variables();
  if (variables["GITHUB_ACTIONS"] != "true") {
    return;
  }
  print(render_annotations(with_repository_paths(report)));
  if (const std::string& file = variables["GITHUB_STEP_SUMMARY"]; !file.empty()) {
    if (!(std::ofstream(file, std::ios::app) << render_step_summary(report) << "\n"
                                             << std::flush)) {
      warn("cannot write the step summary to " + file, "report.md has the same text");
    }
  }
}

}  // namespace

int publish(const Report& report, const std::string& out) {
  print(render_console(report, stdout_colour()));
  for (const WorkloadReport& workload : report.workloads) {
    if (workload.problem && workload.problem->bad_input) {
      complain(workload.problem->cause, workload.problem->remedy);
    }
  }
  tell_actions(report);
  say("reports and logs are in " + out);
  return static_cast<int>(exit_code(report));
}

}  // namespace perfgate::cli
