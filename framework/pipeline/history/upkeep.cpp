#include "framework/pipeline/history/upkeep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "framework/base/text.hpp"
#include "framework/history/branch.hpp"
#include "framework/history/mainline.hpp"
#include "framework/history/record.hpp"
#include "framework/history/shelf.hpp"
#include "framework/model/masking.hpp"
#include "framework/pipeline/history/main_branch.hpp"
#include "framework/pipeline/output_folder.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/file_pattern.hpp"

namespace perfgate {
namespace {

/// A run can claim to be of any commit, so what counts is whose code made it.
void refuse_jobs_of_changes() {
  Variables variables = current_variables();
  const std::string& event = variables["GITHUB_EVENT_NAME"];
  if (event.starts_with("pull_request") || event == "workflow_run" || event == "merge_group" ||
      !variables["CI_MERGE_REQUEST_IID"].empty() ||
      !variables["CI_EXTERNAL_PULL_REQUEST_IID"].empty()) {
    throw Error(
        "", "this job may hold the run of a pull or merge request, and those are never recorded",
        "add to the history in the job that measures a push to the main branch");
  }
}

/// One invocation's valid runs at one commit.
struct Recordable {
  RunSummary summary;
  std::vector<Measurement> measurements;
};

void require_commits_own_code(const Measurement& run, const Path& folder) {
  if (!is_commit_id(run.revision.commit)) {
    throw Error(folder.string(), "this run is of no commit",
                "measure in a git checkout, where 'git status' works");
  }
  if (run.revision.dirty) {
    throw Error(folder.string(),
                fmt::format("this run is not of {}: tracked files differed from it",
                            short_id(run.revision.commit)),
                "commit them, or have git ignore what the build writes, and measure again");
  }
}

/// Adds to `remarks` why any workload is left out.
std::vector<Recordable> runs_in(const Path& folder, std::vector<std::string>& remarks) {
  const Report report =
      std::filesystem::exists(folder / "report.json") ? read_report(folder) : Report{};
  std::map<std::vector<std::string>, const WorkloadReport*> reports;
  for (const WorkloadReport& workload : report.workloads) {
    reports[{workload.suite, workload.name, workload.gpu}] = &workload;
  }
  const Secrets secrets;
  std::vector<Recordable> found;
  for (Measurement& run : read_measurements(folder)) {
    require_commits_own_code(run, folder);
    mask_secrets(run, secrets);
    if (run.problem || !run.tolerated.empty()) {
      remarks.push_back(fmt::format("left out {}/{}: {}", run.suite, run.workload,
                                    run.problem ? run.problem->cause : run.tolerated));
      continue;
    }
    if (found.empty() || found.back().summary.commit != run.revision.commit) {
      found.push_back({{run.revision.commit}});
    }
    found.back().summary.workloads.push_back(
        history::summarise(run, reports[{run.suite, run.workload, run.gpu}]));
    found.back().measurements.push_back(std::move(run));
  }
  return found;
}

std::vector<Path> output_folders(const Path& from) {
  std::vector<Path> folders;
  if (!std::filesystem::exists(from / "runs.json")) {
    for (const Path& file : matching_files(from, "*/runs.json")) {
      folders.push_back(file.parent_path());
    }
  }
  return folders.empty() ? std::vector{from} : folders;
}

/// What to add to the news of a record that will not be read. Throws an Error if `commit` is not
/// even this repository's.
std::string remark_on_commit(const Path& repository, const std::string& commit,
                             const std::string& branch) {
  if (!find_commit(repository, "HEAD") || is_shallow(repository)) {
    return "";
  }
  if (!find_commit(repository, commit)) {
    throw Error(
        "--from",
        fmt::format("this run is of {}, which is no commit of this repository", short_id(commit)),
        "runs of forks are never recorded; if it is the main branch's, run 'git fetch'");
  }
  const history::Mainline mainline = history::find_mainline(repository, branch);
  return history::fork_point(repository, mainline, commit) == commit
             ? ""
             : fmt::format("; it does not count unless that becomes one of {}'s own commits",
                           mainline.name);
}

/// Whether it was new.
bool write_record(const Path& folder, std::span<const NamedText> files) {
  if (std::error_code absent; std::filesystem::exists(folder / files.back().path, absent) &&
                              read_file(folder / files.back().path) == files.back().text) {
    return false;
  }
  for (const auto& [path, text] : files) {
    write_file(folder / path, text);
  }
  return true;
}

}  // namespace

std::vector<std::string> add_to_history(const Path& from, const HistoryLocation& location,
                                        const std::string& remote) {
  refuse_jobs_of_changes();
  const Path repository = project_root(".");
  std::optional<history::Branch> branch;
  if (!history::is_folder(repository, location.history)) {
    branch.emplace(repository, location.history, remote);
  } else if (!remote.empty()) {
    throw Error("--push",
                fmt::format("'{}' is a folder, and only a branch can be pushed", location.history),
                "run in a git checkout, and name a branch with --history");
  }
  std::vector<std::string> remarks;
  std::vector<std::pair<Recordable, std::string>> records;
  for (const Path& folder : output_folders(from)) {
    for (Recordable& run : runs_in(folder, remarks)) {
      std::string remark = remark_on_commit(repository, run.summary.commit, location.branch);
      records.emplace_back(std::move(run), std::move(remark));
    }
  }
  if (records.empty()) {
    throw InvalidRun(
        {"there is no valid run to record; " + remarks.front(), "mend that, and measure again"});
  }
  for (auto& [run, remark] : records) {
    const std::string what = fmt::format("{} at {}", counted(run.measurements.size(), "workload"),
                                         short_id(run.summary.commit));
    const std::vector<NamedText> files =
        history::record_files(run.summary, std::move(run.measurements));
    const bool is_new = branch ? branch->append(files, "Record " + what + "\n\n[skip ci]\n")
                               : write_record(location.history, files);
    remarks.push_back(fmt::format(
        "{} {} {}{}", is_new ? "recorded" : "had already recorded", what,
        branch ? "on the branch " + branch->title() : "in the folder " + location.history, remark));
  }
  return remarks;
}

std::vector<std::string> fetch_history(const std::string& history, const std::string& remote) {
  const Path repository = project_root(".");
  const history::Branch branch(repository, history, remote);
  if (!branch.fetch()) {
    return {fmt::format("{} has no branch {} yet", remote, history)};
  }
  std::vector<std::string> remarks{"fetched " + branch.title()};
  const std::optional<std::string> head = find_commit(repository, "HEAD");
  // One more for the merge that a forge makes of a change.
  const std::size_t depth = k_commits_for_a_gate + 1;
  if (head && is_shallow(repository) &&
      first_parent_line(repository, *head, depth).size() < depth) {
    const Reply fetched =
        ask_git(repository,
                {"fetch", "--quiet", "--no-tags", "--no-recurse-submodules",
                 "--no-write-fetch-head", fmt::format("--depth={}", depth), "--", remote, *head});
    if (!fetched.output) {
      throw Error(remote, "git cannot deepen this shallow clone: " + fetched.complaint,
                  fmt::format("clone with a depth of {} or more", depth));
    }
    remarks.push_back(fmt::format("deepened the clone to {} commits at most", depth));
  }
  return remarks;
}

}  // namespace perfgate
