#include "framework/history/mainline.hpp"

#include <fmt/format.h>

#include "framework/system/commits.hpp"
#include "framework/system/git.hpp"

namespace perfgate::history {
namespace {

/// The repository's own branch, unless origin's is ahead of it.
std::optional<std::string> tip_of(const Path& repository, const std::string& name) {
  const auto own = find_commit(repository, "refs/heads/" + name);
  const auto origins = find_commit(repository, "refs/remotes/origin/" + name);
  return !own || (origins && is_ancestor(repository, *own, *origins)) ? origins : own;
}

std::string default_branch_of_origin(const Path& repository) {
  constexpr std::string_view prefix = "refs/remotes/origin/";
  const std::string ref =
      git_says(repository, {"symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"}).value_or("");
  return ref.starts_with(prefix) ? ref.substr(prefix.size()) : "";
}

std::optional<std::string> current_branch(const Path& repository) {
  return git_says(repository, {"symbolic-ref", "--quiet", "--short", "HEAD"});
}

}  // namespace

Mainline find_mainline(const Path& repository, const std::string& branch) {
  const std::optional<std::string> head = find_commit(repository, "HEAD");
  if (!head) {
    throw Error("--history", "a history is ordered by commits, and git finds none here",
                "run perfgate in a checkout of the project, where 'git log' works");
  }
  const auto checked_out = [&] {
    return Mainline{current_branch(repository).value_or("HEAD"), *head};
  };
  if (branch == "HEAD") {
    return checked_out();
  }
  if (!branch.empty()) {
    const auto tip = tip_of(repository, branch);
    if (const auto commit = tip ? tip : find_commit(repository, branch)) {
      return {branch, *commit};
    }
    throw Error(
        "--branch", fmt::format("git finds no branch or commit '{}'", branch),
        "CI checkouts are often shallow: run 'git fetch origin BRANCH', and name FETCH_HEAD");
  }
  for (const std::string& name : std::initializer_list<std::string>{
           current_variables()["CI_DEFAULT_BRANCH"], default_branch_of_origin(repository), "main",
           "master", "trunk"}) {
    if (const auto tip = name.empty() ? std::nullopt : tip_of(repository, name)) {
      return {name, *tip};
    }
  }
  Mainline guess = checked_out();
  guess.is_guess = git_says(repository, {"config", "remote.origin.url"}).has_value();
  return guess;
}

bool is_checked_out(const Path& repository, const Mainline& mainline) {
  const Revision head = git_revision(repository);
  const std::optional<std::string> branch = current_branch(repository);
  const bool is_other_branch =
      branch && mainline.name != *branch && !mainline.name.ends_with("/" + *branch);
  return !head.dirty && !is_other_branch &&
         fork_point(repository, mainline, head.commit) == head.commit;
}

std::optional<std::string> fork_point(const Path& repository, const Mainline& mainline,
                                      const std::string& commit) {
  // A merge base may lie on a side branch, such as the change's own if part of it was merged.
  const std::vector<Commit> since = first_parent_line(repository, commit + ".." + mainline.tip);
  return since.empty() ? mainline.tip : find_commit(repository, since.front().id + "^");
}

}  // namespace perfgate::history
