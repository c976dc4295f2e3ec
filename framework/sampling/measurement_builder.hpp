#pragma once

#include <string>
#include <vector>

#include "framework/model/measurement.hpp"

namespace perfgate {

/// Joins a workload's samples, of every kind, into one Measurement.
class MeasurementBuilder {
 public:
  /// Counter runs are to give the figures of `counter_budgets`.
  explicit MeasurementBuilder(std::vector<Budget> counter_budgets = {})
      : counter_budgets_(std::move(counter_budgets)) {}

  void add(RunKind kind, const Sample& sample);

  /// Has the figures of counter runs be missing, unless `why` is empty.
  void give_up_counters(const std::string& why) { why_uncounted_ = why; }
  bool gave_up_counters() const { return !why_uncounted_.empty(); }

  /// Everything so far, without provenance. `Series::light` is present, if perhaps empty, wherever
  /// light runs serve: where traced runs show little work left in flight when the scope closes.
  Measurement build() const;

 private:
  std::vector<Budget> counter_budgets_;
  Measurement traced_;
  Measurement light_;
  Measurement counted_;
  Sample last_counted_;
  std::string why_uncounted_;
};

}  // namespace perfgate
