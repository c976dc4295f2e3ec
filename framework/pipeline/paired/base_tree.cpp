#include "framework/pipeline/paired/base_tree.hpp"

#include <fmt/format.h>

#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/pipeline/paired/file_kinds.hpp"
#include "framework/system/git.hpp"

namespace perfgate {
namespace {

Path root_of(const std::vector<Workload>& workloads) {
  const Path root = project_root(workloads.at(0).folder);
  for (const Workload& workload : workloads) {
    if (!lies_within(workload.folder, root)) {
      throw Error(workload.place.file,
                  fmt::format("this suite is outside {}, which the base stands for", root.string()),
                  "run from the top of the checkout that holds the suites");
    }
  }
  return root;
}

}  // namespace

BaseTree::BaseTree(const std::string& flag, std::string against,
                   const std::vector<Workload>& workloads)
    : name_(std::move(against)), head_root_(root_of(workloads)) {
  const Reply ref = ask_git(
      head_root_, {"rev-parse", "--quiet", "--verify", "--end-of-options", name_ + "^{commit}"});
  const auto commit = ref.output ? std::optional(std::string(trim(*ref.output))) : std::nullopt;
  const bool is_folder = std::filesystem::is_directory(name_);
  if (commit && is_folder) {
    throw Error(flag, fmt::format("'{}' is both a git ref and a folder", name_),
                fmt::format("write '{0}~0' for the ref, or './{0}' for the folder", name_));
  }
  if (!commit && !is_folder && !ref.complaint.empty()) {
    throw Error(
        flag, fmt::format("'{}' is no folder, and git cannot look it up: {}", name_, ref.complaint),
        "see that 'git status' works here, or check the base out yourself and name its folder");
  }
  if (!commit && !is_folder) {
    throw Error(
        flag, fmt::format("'{}' is neither a folder nor a commit that git finds", name_),
        "CI checkouts are often shallow: run 'git fetch origin BRANCH', and name FETCH_HEAD");
  }
  commit_ = commit.value_or("");
  root_ =
      commit ? worktree_.emplace(head_root_, *commit).path() : std::filesystem::canonical(name_);
  lineage_.emplace(BothSides<Path>{head_root_, root_}, workloads);
}

Counterpart BaseTree::counterpart_of(const Workload& head) {
  Counterpart found{.workload = head, .is_new = true};
  found.workload.folder = rebased(head.folder);
  found.workload.cwd = rebased(head.cwd);
  try {
    if (const Workload* own = lineage_->predecessor_of(head)) {
      found = {.workload = *own};
    } else {
      found.may_replace = !lineage_->removed_beside(head).empty();
    }
  } catch (const Error& error) {
    // The change may be the one that mends it.
    found.may_replace = true;
    found.notes.push_back(fmt::format(
        "The base ran as the head's suite says, since its own has a mistake: {}.", error.cause()));
  }
  Workload& base = found.workload;
  base.suite = head.suite;
  base.name = head.name;
  base.budgets = head.budgets;
  base.runs = head.runs;
  base.explain = head.explain;
  base.turns &= head.turns;
  base.counter_launches = head.counter_launches;
  return found;
}

Path BaseTree::rebased(const Path& path) const {
  return lies_within(path, head_root_)
             ? (root_ / path.lexically_relative(head_root_)).lexically_normal()
             : path;
}

const TreePair& BaseTree::trees() {
  if (!trees_) {
    trees_.emplace(BothSides<Path>{head_root_, root_}, commit_);
    is_heads_commit_ = root_ == head_root_ || has_heads_commit();
  }
  return *trees_;
}

bool BaseTree::has_heads_commit() const {
  const Revision base = git_root(root_) == root_ ? git_revision(root_) : Revision{};
  const Revision head = git_revision(head_root_);
  if (base.commit.empty() || base.dirty || head.dirty) {
    return false;
  }
  // A forge checks out the merge of a change, which may hold no more than its second parent. A
  // shallow clone hides parents from rev-parse.
  const std::string text = ask_git(head_root_, {"cat-file", "commit", "HEAD"}).output.value_or("");
  const std::vector<std::string_view> lines = split(text, '\n');
  return base.commit == head.commit ||
         (lines.size() > 2 && lines[2] == "parent " + base.commit &&
          ask_git(head_root_, {"diff-tree", "--quiet", base.commit, "HEAD"}).output);
}

}  // namespace perfgate
