#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/baseline/store.hpp"
#include "framework/history/level.hpp"
#include "framework/pipeline/gated.hpp"
#include "framework/pipeline/history/main_branch.hpp"

namespace perfgate {

/// Holds one workload against the main branch's level, with the blessed baseline as the anchor.
///
/// A change answers only for what it adds to that level. The branch's own run also answers for all
/// that has crept in since the baseline.
class AgainstMain {
 public:
  /// `collector` must have had a run. `baseline` may be null, and is told what the history knows of
  /// drift. It is from the first of `stores` that has one, and only the very first has the terms
  /// that count. `context`, `collector` and `baseline` must outlive this, which does nothing if
  /// there is no history.
  AgainstMain(const GateContext& context, Collector& collector,
              std::span<const BaselineStore> stores, Measurement* baseline);

  /// What is to decide the gate: the level, or the baseline. It takes runs where that depends on
  /// them.
  const Measurement* choose(const Policy& policy);

  /// Where a change's verdict would rest on a run that may be a bad night, or on commits that have
  /// no record: the gate against the commit that it builds on, paired, if that can be run.
  std::optional<Gated> settle(const Policy& policy) const;

  /// Whether this run should find origins for the changes that will be held against it.
  bool wants_origins() const;

  /// Has a report against what was chosen, or its commit, say what that was, and how the branch
  /// stands.
  void annotate(WorkloadReport& report, const Policy& policy) const;

 private:
  std::string why_no_level() const;
  void find_level();
  /// Gives `level` the baseline's figures for what it lacks, such as a benchmark that is back.
  void fill_gaps(Measurement& level);
  bool is_level_of_other_settings() const;
  bool is_level_unsure(const Policy& policy) const;
  std::vector<Check> checks_of(const Measurement& after, const Measurement* before,
                               const Policy& policy) const;
  void note_creep(WorkloadReport& report, const Policy& policy) const;
  void add_trends(WorkloadReport& report) const;

  const GateContext* context_;
  const MainBranch* branch_;
  Collector* collector_;
  const Measurement* baseline_;
  /// Whether the change itself brought the baseline, and nobody has accepted that.
  bool baseline_is_unaccepted_ = false;
  /// Whether the branch blessed it after the change forked, so that it describes other code.
  bool baseline_is_later_ = false;
  const history::Track* track_ = nullptr;
  std::optional<history::LevelFinder> finder_;
  std::optional<history::Level> level_;
  bool level_has_own_origins_ = false;
  bool level_has_gaps_ = false;
  bool level_decides_ = false;
  bool has_other_settings_ = false;
};

}  // namespace perfgate
