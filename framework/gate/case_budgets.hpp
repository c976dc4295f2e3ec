#pragma once

#include <vector>

#include "framework/model/budget.hpp"
#include "framework/model/measurement.hpp"

namespace perfgate {

/// The default budgets for the benchmarks or the tests of a workload.
struct CaseBudgets {
  std::vector<Budget> budgets;
  /// What the whole run's defaults may still be on. Its totals follow the number of cases, and how
  /// many rounds a harness fits into its time.
  enum class Beside { everything, all_but_counts, nothing };
  Beside beside = Beside::everything;
};

/// `reference` is the baseline, or without one the current side.
CaseBudgets case_budgets(const Measurement& reference, const Measurement& current);

}  // namespace perfgate
