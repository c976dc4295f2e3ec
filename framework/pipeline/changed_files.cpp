#include "framework/pipeline/changed_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/pipeline/paired/file_kinds.hpp"
#include "framework/system/commits.hpp"
#include "framework/system/file_pattern.hpp"
#include "framework/system/git.hpp"

namespace perfgate {
namespace {

ReasonToRun change_to(std::string_view file) {
  return {fmt::format("{} changed", file)};
}

/// Whether either side of a line of `git diff --raw` is a symbolic link or a submodule.
bool is_of_a_pointer(std::string_view status) {
  return std::ranges::any_of(split_at_any(status, ": "), [](std::string_view word) {
    return word == "120000" || word == "160000";
  });
}

std::string pathspec_of(std::string_view glob) {
  return glob.starts_with('/') ? fmt::format(":(top,glob){}", glob.substr(1))
                               : fmt::format(":(glob){}", glob);
}

}  // namespace

ChangedFiles::ChangedFiles(const std::string& since, const Path& folder, const BaselineStore& store)
    : root_(project_root(folder)),
      baselines_(real_path(store.folder())),
      commit_(find_commit(root_, since).value_or("")) {
  if (commit_.empty()) {
    reason_for_all_ = {fmt::format("git finds no commit '{}' to compare with", since), true};
  } else {
    read_changes(since);
  }
}

void ChangedFiles::read_changes(const std::string& since) {
  // Without renames, a moved file counts under both its names. The flag on submodules overrides
  // .gitmodules, which is the change's own.
  const Reply diff = ask_git(root_, {"diff", "--raw", "-z", "--no-renames",
                                     "--ignore-submodules=untracked", commit_, "--"});
  const Reply added = ask_git(root_, {"ls-files", "-z", "--others", "--exclude-standard"});
  if (!diff.output || !added.output) {
    reason_for_all_ = {fmt::format("git cannot compare with '{}': {}", since,
                                   (diff.output ? added : diff).complaint),
                       true};
    return;
  }
  const std::vector<std::string_view> fields = split(*diff.output, '\0');
  for (std::size_t i = 0; i + 1 < fields.size(); i += 2) {
    changed_.emplace(fields[i + 1]);
    // Either can bring other contents to files that no diff names.
    if (is_of_a_pointer(fields[i])) {
      reason_for_all_ = change_to(fmt::format("the link or submodule {}", fields[i + 1]));
    }
  }
  for (const std::string_view file : split_at_any(*added.output, {"\0", 1})) {
    changed_.emplace(file);
  }
}

std::optional<ReasonToRun> ChangedFiles::reason_to_run(const Workload& workload) {
  if (workload.paths.empty()) {
    return ReasonToRun{"it has no paths"};
  }
  if (reason_for_all_) {
    return reason_for_all_;
  }
  const auto [known, is_new] = known_.try_emplace({workload.place.file, workload.paths});
  if (is_new) {
    known->second = change_in_paths(workload);
  }
  return known->second ? known->second : change_in_own_files(workload);
}

/// Those of either side. A pathspec that git refuses has none.
ChangedFiles::Files ChangedFiles::files_matching(const Path& folder,
                                                 const std::string& pathspec) const {
  // Git takes a folder for all that is in it only if its name has no wildcard.
  const std::string inside = pathspec + (pathspec.ends_with('/') ? "**" : "/**");
  const std::string listed =
      ask_git(folder, {"ls-files", "-z", "--full-name", "--cached", "--others",
                       "--exclude-standard", "--with-tree=" + commit_, "--", pathspec, inside})
          .output.value_or("");
  const std::vector<std::string_view> files = split_at_any(listed, {"\0", 1});
  return {files.begin(), files.end()};
}

/// A link stands for all that it leads to.
std::optional<ReasonToRun> ChangedFiles::change_among(Files files) const {
  for (std::vector<std::string> open(files.begin(), files.end()); !open.empty();) {
    const std::string file = std::move(open.back());
    open.pop_back();
    if (changed_.contains(file)) {
      return change_to(file);
    }
    if (std::error_code absent; std::filesystem::is_symlink(root_ / file, absent)) {
      for (const std::string& target :
           files_matching(root_, ":(literal)" + from_root(root_ / file))) {
        if (files.insert(target).second) {
          open.push_back(target);
        }
      }
    }
  }
  return std::nullopt;
}

std::optional<ReasonToRun> ChangedFiles::change_in_paths(const Workload& workload) const {
  Files suite =
      files_matching(workload.folder, ":(literal)" + Path(workload.place.file).filename().string());
  if (suite.empty() || git_root(workload.folder) != root_) {
    return ReasonToRun{"its suite is not a file of this repository", true};
  }
  Files files;
  for (const std::string& glob : workload.paths) {
    if (glob.starts_with('!')) {
      for (const std::string& file : files_matching(workload.folder, pathspec_of(glob.substr(1)))) {
        files.erase(file);
      }
    } else if (Files found = files_matching(workload.folder, pathspec_of(glob)); !found.empty()) {
      files.merge(found);
    } else {
      // A slip of the pen would otherwise skip the workload for ever.
      return ReasonToRun{
          fmt::format("its path '{}' matches no file in git; paths start at the suite's folder, or "
                      "with a slash at the top of the repository",
                      glob),
          true};
    }
  }
  files.merge(suite);
  return change_among(std::move(files));
}

/// Its baselines, its traces and the files that its commands name count without being listed.
std::optional<ReasonToRun> ChangedFiles::change_in_own_files(const Workload& workload) const {
  Files files;
  const std::string folder = from_root(baselines_ / safe_file_name(workload.suite)) + "/";
  const std::string name = "/" + safe_file_name(workload.name) + ".json";
  for (auto file = changed_.lower_bound(folder);
       file != changed_.end() && file->starts_with(folder); ++file) {
    if (file->ends_with(name)) {
      files.insert(*file);
    }
  }
  for (const Command& command : {workload.command, workload.setup.value_or(Command())}) {
    for (const std::string& argument : command.argv) {
      for (const std::string_view word : split_at_any(argument, k_around_paths)) {
        files.insert(from_root(workload.cwd / word));
      }
    }
  }
  if (!workload.traces.empty()) {
    for (const Path& trace : matching_files(workload.folder, workload.traces)) {
      files.insert(from_root(trace));
    }
  }
  return change_among(std::move(files));
}

std::string ChangedFiles::from_root(const Path& file) const {
  return real_path(file).lexically_relative(root_).string();
}

}  // namespace perfgate
