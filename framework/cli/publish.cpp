#include "framework/cli/publish.hpp"

#include <algorithm>
#include <fstream>

#include "framework/cli/console.hpp"
#include "framework/pipeline/repository_paths.hpp"
#include "framework/system/moved_lines.hpp"
#include "framework/system/process.hpp"
#include "reporters/forge/target.hpp"
#include "reporters/pages/annotations.hpp"
#include "reporters/pages/report.hpp"

namespace perfgate::cli {
namespace {

/// A pull request's job checks out a merge with the base, but GitHub puts annotations on the lines
/// of the request's own last commit.
Report at_head_commit(Report report) {
  const std::optional<std::string> head = merged_commit(".", report.revision.commit);
  if (!head) {
    return report;
  }
  MovedLines lines(".", report.revision.commit, *head);
  const auto move = [&](SourceLine& line) {
    line.line = is_in_repository(line) ? lines.follow(line.file, line.line) : line.line;
  };
  for (WorkloadReport& workload : report.workloads) {
    for (Finding& finding : workload.findings) {
      for (Site& site : finding.sites) {
        move(site);
        std::ranges::for_each(site.callers, move);
        if (site.changed) {
          move(*site.changed);
        }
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
  const bool is_forges_merge = variables["GITHUB_EVENT_NAME"] == "pull_request" &&
                               variables["GITHUB_SHA"] == report.revision.commit;
  print(
      render_annotations(with_repository_paths(is_forges_merge ? at_head_commit(report) : report)));
  if (const std::string& file = variables["GITHUB_STEP_SUMMARY"]; !file.empty()) {
    const SourceLinks links(forge::files_url_of(variables), report.revision);
    if (!(std::ofstream(file, std::ios::app) << render_step_summary(report, links) << "\n"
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
