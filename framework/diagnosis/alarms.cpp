#include "framework/diagnosis/alarms.hpp"

#include "framework/metrics/counters.hpp"

namespace perfgate::diagnosis {

bool raises_alarm(const Check& check) {
  return check.verdict == Verdict::regressed || check.verdict == Verdict::over_budget ||
         check.undecided == Undecided::beyond_limit;
}

std::set<std::string_view> alarms_in(std::span<const Check> checks) {
  std::set<std::string_view> metrics;
  for (const Check& check : checks) {
    if (check.budget.scope.kind != Scope::Kind::benchmark && raises_alarm(check)) {
      // A counter is a figure of kernels, so what explains their time explains it.
      metrics.insert(find_counter(check.budget.metric) ? std::string_view("kernel_time")
                                                       : check.budget.metric);
    }
  }
  return metrics;
}

}  // namespace perfgate::diagnosis
