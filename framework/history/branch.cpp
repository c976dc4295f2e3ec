#include "framework/history/branch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <random>
#include <thread>
#include <utility>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/system/commits.hpp"
#include "framework/system/git.hpp"

namespace perfgate::history {
namespace {

/// It tells such a branch from one with code, and tells a visitor what it is.
constexpr const char* k_branch_mark = "PERFGATE-HISTORY";
constexpr const char* k_branch_notice =
    "This branch holds the measurements that 'perfgate history add' stored, and no code.\n"
    "Read them with 'perfgate history show'.\n";

/// Of tries in a row that fail though nobody else got through.
constexpr int k_most_vain_tries = 4;

/// For a random time, up to a limit that doubles with each try, so that a crowd spreads out.
void back_off(int tries) {
  std::random_device random;
  std::this_thread::sleep_for(std::chrono::milliseconds(random() % (50U << std::min(tries, 6))));
}

}  // namespace

Branch::Branch(Path repository, std::string name, std::string remote)
    : repository_(std::move(repository)), name_(std::move(name)), remote_(std::move(remote)) {
  if (name_.starts_with('-') || !git_says(repository_, {"check-ref-format", ref()})) {
    throw Error("--history", fmt::format("'{}' cannot name a branch", name_),
                "name one such as perfgate-history");
  }
  if (!remote_.empty() && !git_says(repository_, {"config", "remote." + remote_ + ".url"})) {
    throw Error("--remote", fmt::format("this repository has no remote '{}'", remote_),
                "name one that 'git remote' lists, or if there is none, neither push nor fetch");
  }
}

std::optional<std::string> Branch::fetch() const {
  const std::string copy = "refs/remotes/" + title();
  // Jobs that share a clone contend for the copy, and a network may stumble.
  for (int tries = 1;; ++tries) {
    const Reply fetched =
        ask_git(repository_,
                {"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc",
                 "--no-write-fetch-head", "--no-filter", "--", remote_, "+" + ref() + ":" + copy});
    if (fetched.output) {
      return find_commit(repository_, copy);
    }
    if (git_says(repository_, {"ls-remote", "--", remote_, ref()}) == "") {
      ask_git(repository_, {"update-ref", "-d", copy});
      return std::nullopt;
    }
    if (tries == k_most_vain_tries) {
      throw Error(title(), "git cannot fetch it: " + fetched.complaint,
                  fmt::format("see that 'git fetch {}' works here", remote_));
    }
    back_off(tries);
  }
}

bool Branch::append(std::span<const NamedText> files, const std::string& message) const {
  std::vector<NamedText> all(files.begin(), files.end());
  all.push_back({k_branch_mark, k_branch_notice});
  std::optional<std::string> former = tip();
  for (int tries = 1, vain_tries = 0;; ++tries) {
    // A new branch goes on from what a clone brought.
    const std::optional<std::string> parent =
        former || !remote_.empty() ? former
                                   : find_commit(repository_, "refs/remotes/origin/" + name_);
    if (parent) {
      require_only_records(*parent);
      if (git_says(repository_, {"cat-file", "-e", *parent + ":" + files.back().path})) {
        return tries > 1;
      }
    }
    const auto complaint = advance(former, commit_files(repository_, parent, all, message));
    if (!complaint) {
      return true;
    }
    back_off(tries);
    const std::optional<std::string> latest = tip();
    vain_tries = std::exchange(former, latest) == latest ? vain_tries + 1 : 0;
    if (vain_tries == k_most_vain_tries) {
      throw Error(title(), "git cannot add to it: " + *complaint,
                  remote_.empty()
                      ? "see that .git can be written to, and holds no stale lock"
                      : "the job needs the right to push, and no rule may protect this branch");
    }
  }
}

std::optional<std::string> Branch::tip() const {
  return remote_.empty() ? find_commit(repository_, ref()) : fetch();
}

void Branch::require_only_records(const std::string& commit) const {
  if (!git_says(repository_, {"cat-file", "-e", commit + ":" + k_branch_mark})) {
    throw Error(title(), "this branch is no history, and perfgate adds to no other",
                "name a new branch with --history");
  }
}

std::optional<std::string> Branch::advance(const std::optional<std::string>& former,
                                           const std::string& commit) const {
  const std::string checkouts =
      git_says(repository_, {"worktree", "list", "--porcelain"}).value_or("");
  if (remote_.empty() && std::ranges::count(split(checkouts, '\n'), "branch " + ref()) > 0) {
    throw Error(title(), "this branch is checked out, and its files would fall behind it",
                "check out another there, or name that folder with --history");
  }
  const Reply reply = ask_git(
      repository_, remote_.empty()
                       ? std::vector<std::string>{"update-ref", ref(), commit, former.value_or("")}
                       : std::vector<std::string>{"push", "--quiet", "--no-follow-tags",
                                                  "--recurse-submodules=no", "--", remote_,
                                                  commit + ":" + ref()});
  return reply.output ? std::nullopt : std::optional(reply.complaint);
}

}  // namespace perfgate::history
