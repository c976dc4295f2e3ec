#include "framework/gate/counter_checks.hpp"

#include <fmt/format.h>

#include <cmath>

#include "framework/compare/kernel_pairs.hpp"
#include "framework/compare/renamed_kernels.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/metrics/counters.hpp"

namespace perfgate {
namespace {

/// A kernel's part in a sum; zero if it did not run, and nothing if it was not profiled.
std::optional<double> part_in_sum(const Record* kernel, const std::string& counter) {
  if (kernel == nullptr) {
    return 0;
  }
  const std::span<const double> mean = kernel->samples(counter);
  return mean.empty() ? std::nullopt : std::optional(mean.front() * typical_work(kernel).count);
}

}  // namespace

Ruling rule_on_uncounted(const Check& check, const Diff& diff) {
  if (!find_counter(check.budget.metric) || find_successors(check.budget.scope, diff).empty()) {
    return {};
  }
  return {.verdict = Verdict::inconclusive,
          .note = "the glob lost launches to kernels outside it, whose counters were not read",
          .undecided = Undecided::unmeasured};
}

std::string largest_mover(const Check& check, const Diff& diff) {
  const Budget& budget = check.budget;
  const std::optional<Counter> counter = find_counter(budget.metric);
  if (!counter || !counter->is_sum() || budget.scope.kind == Scope::Kind::range ||
      budget.scope.kind == Scope::Kind::benchmark) {
    return "";
  }
  const double direction = *check.current < *check.baseline ? -1 : 1;
  double most = 0;
  std::string text;
  for (const Pair& pair : diff.kernels()) {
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

}  // namespace perfgate
