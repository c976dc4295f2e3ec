#include "framework/gate/counter_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/base/text.hpp"
#include "framework/compare/kernel_pairs.hpp"
#include "framework/compare/renamed_kernels.hpp"
#include "framework/gate/compare.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/metrics/counters.hpp"

namespace perfgate {
namespace {

/// A kernel's part in a sum; zero if it did not run, and nothing if it was not profiled.
std::optional<double> part_in_sum(const KernelSummary* kernel, const std::string& counter) {
  if (kernel == nullptr) {
    return 0;
  }
  const auto mean = kernel->counters.find(counter);
  return mean == kernel->counters.end() ? std::nullopt
                                        : std::optional(mean->second * typical_work(kernel).count);
}

/// Empty if no kernel moved the way that the check did.
std::string largest_mover(const Check& check, const Run& baseline, const Run& current) {
  const Budget& budget = check.budget;
  const double direction = *check.current < *check.baseline ? -1 : 1;
  double most = 0;
  std::string text;
  for (const KernelPair& pair : pair_kernels(baseline, current)) {
    const std::string& name = pair.name();
    const std::optional<double> before = part_in_sum(pair.baseline, budget.metric);
    const std::optional<double> after = part_in_sum(pair.current, budget.metric);
    if (before && after && direction * (*after - *before) > most &&
        (budget.scope.kind == Scope::Kind::whole || kernel_matches(budget.scope.pattern, name))) {
      most = direction * (*after - *before);
      text = fmt::format("{} moved the most, by {}", name_in_prose(name),
                         format_difference(std::round(*after - *before), check.unit));
    }
  }
  return text;
}

bool sampled_differently(const Budget& budget, const Run& baseline, const Run& current) {
  const auto is_extrapolated = [&](const Run& run) {
    return find_series(run, budget.metric, budget.scope)->extrapolated;
  };
  return budget.needs_baseline() && baseline.counter_launches != current.counter_launches &&
         (is_extrapolated(baseline) || is_extrapolated(current));
}

}  // namespace

void review_counter_check(Check& check, const Run& baseline, const Run& current,
                          const Policy& policy) {
  const Budget& budget = check.budget;
  const std::optional<Counter> counter = find_counter(budget.metric);
  if (!counter || !check.change || budget.scope.kind == Scope::Kind::benchmark) {
    return;
  }
  if (sampled_differently(budget, baseline, current)) {
    check.verdict = std::max(Verdict::no_baseline, on_fixed_limits(check, policy).verdict);
    check.undecided.reset();
    check.wants_runs = false;
    check.note = fmt::format(
        "the baseline has counter_launches = {}, and is extrapolated from other launches; run "
        "'perfgate bless'",
        baseline.counter_launches);
  } else if (check.verdict <= Verdict::inconclusive && !check.undecided &&
             lost_launches_to_successors(budget.scope, baseline, current)) {
    check.verdict = Verdict::inconclusive;
    check.undecided = Undecided::unmeasured;
    put_first(check.note,
              "the glob lost launches to kernels outside it, whose counters were not read");
  } else if (check.verdict >= Verdict::over_budget && counter->is_sum() &&
             budget.scope.kind != Scope::Kind::range) {
    put_first(check.note, largest_mover(check, baseline, current));
  }
}

}  // namespace perfgate
