#include "framework/diagnosis/alarms.hpp"

#include "framework/metrics/counters.hpp"
#include "framework/metrics/metric.hpp"

namespace perfgate::diagnosis {

bool raises_alarm(const Check& check) {
  return check.verdict == Verdict::regressed || check.verdict == Verdict::over_budget ||
         check.undecided == Undecided::beyond_limit;
}

std::set<std::string_view> alarms_in(std::span<const Check> checks) {
  std::set<std::string_view> metrics;
  for (const Check& check : checks) {
    const Budget& budget = check.budget;
    if (budget.scope.kind == Scope::Kind::benchmark || !raises_alarm(check)) {
      continue;
    }
    // A counter is explained as its kernels' time is, and a printed figure as the window's.
    if (budget.scope.kind == Scope::Kind::figure) {
      metrics.insert("wall_time");
    } else if (find_counter(budget.metric) || budget.metric == "compute_time") {
      metrics.insert("kernel_time");
    } else {
      const Metric* metric = find_metric(budget.metric);
      metrics.insert(metric != nullptr && !metric->tail_of.empty()
                         ? metric->tail_of
                         : std::string_view(budget.metric));
    }
  }
  return metrics;
}

}  // namespace perfgate::diagnosis
