#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "framework/model/suite.hpp"
#include "framework/pipeline/paired/tree_pair.hpp"

namespace perfgate {

/// Finds the head's workloads in the base's suites, though a change may have moved or renamed them.
class Lineage {
 public:
  /// `gated` are the head's workloads that are being run.
  Lineage(BothSides<Path> roots, std::vector<Workload> gated);

  /// What `head` was in the base, or null: its namesake in the same file, or else a workload that
  /// has left its file and has the same name or does the same work. Throws an Error if the base's
  /// version of `head`'s file has a mistake.
  const Workload* predecessor_of(const Workload& head);

  /// The titles of the workloads that `head`'s suite had in the base, and that nothing succeeds.
  /// Throws as `predecessor_of` does.
  const std::vector<std::string>& removed_beside(const Workload& head);

 private:
  using ByName = std::map<std::string, Workload>;

  /// A part of what a workload runs or reads. A move changes either its text or its meaning as a
  /// path, so work is the same if each word keeps one of the two.
  struct Word {
    std::string written;
    /// The files that it would name in the head's tree.
    std::set<Path> leads_to;
  };
  using Work = std::vector<Word>;

  struct Former {
    const Workload* workload;
    Work work;
  };
  /// The workloads that have left their files, by name.
  using Departed = std::multimap<std::string, Former>;

  /// Empty if there is no such file.
  const ByName& suite_at(Side side, const Path& relative);
  /// Also empty if it is no suite, or has a mistake.
  const ByName& sound_suite_at(Side side, const Path& relative);
  Path file_of(Side side, const Workload& workload) const;
  Work work_of(Side side, const Workload& workload) const;
  const Departed& departed();
  const Workload* likeliest_departed(const Workload& head);
  const std::set<const Workload*>& succeeded();

  BothSides<Path> roots_;
  std::vector<Workload> gated_;
  BothSides<std::map<Path, ByName>> suites_;
  std::optional<Departed> departed_;
  std::optional<std::set<const Workload*>> succeeded_;
  std::map<Path, std::vector<std::string>> removed_;
};

}  // namespace perfgate
