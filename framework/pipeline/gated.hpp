#pragma once

#include <algorithm>

#include "framework/diagnosis/alarms.hpp"
#include "framework/diagnosis/diagnose.hpp"
#include "framework/gate/cut_traces.hpp"
#include "framework/gate/judge.hpp"
#include "framework/gate/policy.hpp"
#include "framework/gate/schedule.hpp"
#include "framework/model/report.hpp"
#include "framework/pipeline/collector.hpp"

namespace perfgate {

class MainBranch;

/// What all workloads of one gate are measured under.
struct GateContext {
  Path out;
  Progress progress;
  Stop stop = Stop::when_decided;
  /// The limits that gate, in all of them.
  int limits = 1;
  /// Those that are still to be measured after the current one.
  int later_workloads = 0;
  /// Null without a history.
  const MainBranch* main = nullptr;

  /// For the last look at one workload.
  Policy policy(const RunLimits& runs) const {
    return {.limits = limits, .looks = count_looks(runs, stop)};
  }
};

/// Judges `diff` and finds the causes; or with a `fault` from outside the current side, says that.
inline WorkloadReport report_on(std::span<const Budget> budgets, const Diff& diff,
                                const Policy& policy, const std::optional<Problem>& fault = {}) {
  WorkloadReport report =
      judge(budgets, diff, policy, fault || diff.current.problem ? fault : cut_kernels(diff));
  diagnose(report, diff);
  return report;
}

/// Whether a check of `diff` fails or is undecided, which calls for origins.
inline bool needs_origins(std::span<const Budget> budgets, const Diff& diff, const Policy& policy) {
  return !diff.current.problem &&
         std::ranges::any_of(check_budgets(budgets, diff, policy), [](const Check& check) {
           const bool has_lines = check.budget.scope.kind != Scope::Kind::benchmark;
           return (has_lines && (diagnosis::raises_alarm(check) || check.undecided)) ||
                  (check.budget.gate && check.verdict == Verdict::no_baseline);
         });
}

/// One workload, measured and judged.
struct Gated {
  Measurement measurement;
  WorkloadReport report;
};

}  // namespace perfgate
