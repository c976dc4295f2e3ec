#pragma once

#include <string>
#include <vector>

#include "framework/model/measurement.hpp"

namespace perfgate {

/// Joins a workload's samples, of every kind, into one Measurement.
class MeasurementBuilder {
 public:
  /// Counter runs are to give the figures of `counter_budgets`, and origin runs those of
  /// `module_budgets`.
  explicit MeasurementBuilder(std::vector<Budget> counter_budgets = {},
                              std::vector<Budget> module_budgets = {})
      : counter_budgets_(std::move(counter_budgets)), module_budgets_(std::move(module_budgets)) {}

  /// The first of a kind that took turns, or that voids them, replaces those before it.
  void add(RunKind kind, const Sample& sample);

  /// Has the figures of counter or origin runs be missing, unless `why` is empty.
  void give_up(RunKind kind, const std::string& why) {
    (kind == RunKind::counters ? why_uncounted_ : why_no_origins_) = why;
  }
  bool gave_up(RunKind kind) const {
    return (kind == RunKind::counters && !why_uncounted_.empty()) ||
           (kind == RunKind::origins && !why_no_origins_.empty());
  }

  /// Everything so far, without provenance. `Series::light` is present, if perhaps empty, wherever
  /// light runs serve: where traced runs show little work left in flight when the scope closes.
  Measurement build() const;

 private:
  void add_origins(Measurement& all) const;

  std::vector<Budget> counter_budgets_;
  std::vector<Budget> module_budgets_;
  Measurement traced_;
  Measurement light_;
  std::map<RunKind, int> turns_;
  Measurement counted_;
  Sample last_counted_;
  std::string why_uncounted_;
  Measurement located_;
  std::string why_no_origins_;
};

}  // namespace perfgate
