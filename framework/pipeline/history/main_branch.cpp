#include "framework/pipeline/history/main_branch.hpp"

#include <fmt/format.h>

#include "framework/base/text.hpp"
#include "framework/history/mainline.hpp"

namespace perfgate {
namespace {

/// Where only some commits are measured, as each night's last.
constexpr std::size_t k_longest_line = 5000;

}  // namespace

MainBranch::MainBranch(const HistoryLocation& location, const std::string& base,
                       const Path& folder) {
  const Path repository = project_root(folder);
  const bool base_is_branch =
      location.branch.empty() && !base.empty() && find_commit(repository, base);
  const history::Mainline mainline =
      history::find_mainline(repository, base_is_branch ? base : location.branch);
  if (mainline.is_guess) {
    throw Error("--history",
                "this clone has no main branch, so it cannot tell what the change adds",
                "run 'git fetch origin BRANCH' and add --branch FETCH_HEAD; on the main branch "
                "itself, add --branch HEAD");
  }
  tip_ = mainline.tip;
  const std::optional<std::string> fork = history::fork_point(repository, mainline, "HEAD");
  std::vector<Commit> line =
      fork ? first_parent_line(repository, *fork, k_longest_line) : std::vector<Commit>();
  if (base.empty() && !line.empty() && history::is_checked_out(repository, mainline)) {
    own_commit_ = std::move(line.back());
    line.pop_back();
  }
  is_cut_short_ = line.size() < k_commits_for_a_gate && is_shallow(repository);
  const auto on_damage = [this](const Error& error) {
    damage_.insert(fmt::format("The history is read without {}; {}.", error.what(), error.hint()));
  };
  history_.emplace(history::Shelf::untouched_by_change(repository, location.history, mainline.tip),
                   std::move(line), on_damage, k_commits_for_a_gate);
}

bool MainBranch::wrote_after_fork(const Path& file) const {
  const Path folder = file.parent_path();
  const std::string last = git_says(folder, {"--literal-pathspecs", "log", "-1", "--first-parent",
                                             "--format=%H", "--", file.filename().string()})
                               .value_or("");
  return !own_commit_ && !last.empty() && !history_->line().empty() &&
         !is_ancestor(folder, last, history_->line().back().id) && is_ancestor(folder, last, tip_);
}

std::vector<std::string> MainBranch::notes_on_damage() const {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> notes(damage_.begin(), damage_.end());
  if (notes.size() > most_named) {
    notes.resize(most_named);
    notes.push_back(fmt::format("It is also read without {}, which 'perfgate history show' names.",
                                counted(damage_.size() - most_named, "other file")));
  }
  return notes;
}

}  // namespace perfgate
