#include "framework/gate/implausible_gain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "framework/base/text.hpp"
#include "framework/compare/per_step.hpp"
#include "framework/gate/budgets.hpp"
#include "framework/gate/lost_work.hpp"

namespace perfgate {
namespace {

/// Code that does the same work seldom gets ten times faster. This much rounds to ten.
constexpr double k_tenfold = 9.5;

/// Waits and copies may rightly go altogether; these may not.
bool is_of_the_work_itself(const Check& check) {
  constexpr auto metrics =
      std::to_array<std::string_view>({"kernel_time", "gpu_busy_time", "wall_time", "step_time",
                                       "cpu_time", "instructions", "real_time", "batch_time"});
  return std::ranges::count(metrics, check.budget.metric) > 0 ||
         check.budget.scope.kind == Scope::Kind::figure;
}

/// Whether more is better, as the budget shows by having only floors.
bool is_rate(const Check& check) {
  const Budget& budget = check.budget;
  return (check.unit == Unit::number || check.unit == Unit::bytes_per_second) &&
         (budget.max_decrease || budget.min) && !budget.max_increase && !budget.max;
}

bool is_tenfold(const Check& check) {
  const double before = *check.baseline;
  const double after = *check.current;
  return before > 0 &&
         (is_rate(check) ? after >= k_tenfold * before
                         : is_of_the_work_itself(check) && before >= k_tenfold * after);
}

/// More steps can be the same work in smaller batches, or the same kernel launched once more.
std::optional<std::string> hidden_in_more_steps(const Check& check, bool looks_better,
                                                const Diff& diff) {
  const std::optional<int> before = diff.scaled_from_steps();
  if (!before || !is_of_the_work_itself(check) || !metric_of(check.budget).adds_up()) {
    return std::nullopt;
  }
  const int now = steps_of(diff.current).value();
  const double in_all = *check.current / *check.baseline * now / *before - 1;
  const StepMarker marker = diff.current.step_marker.value_or(StepMarker{});
  const bool is_any_launch_a_step =
      marker.kind == StepMarker::Kind::kernels && marker.launches == 1;
  if (in_all < 0.1 || !(looks_better || is_any_launch_a_step)) {
    return std::nullopt;
  }
  return fmt::format("{} take the place of {}, and come to {} in all", counted(now, "step"),
                     *before, format_relative(in_all));
}

std::optional<std::string> why_implausible(const Check& check, const GainEvidence& evidence,
                                           const Diff& diff) {
  const Budget& budget = check.budget;
  if (!check.change) {
    return evidence.answers_for_workload ? evidence.lost_work : std::nullopt;
  }
  // A few noisy runs may pass without proving even a large gain.
  const bool looks_better =
      evidence.is_improved ||
      (!is_rate(check) && check.unit != Unit::fraction && *check.current < 0.9 * *check.baseline);
  if (evidence.lost_work && (looks_better || evidence.answers_for_workload)) {
    return evidence.lost_work;
  }
  if (auto hidden = hidden_in_more_steps(check, looks_better, diff)) {
    return hidden;
  }
  // A sleeping process may be a harmless monitor or a worker that nobody waited for, and only the
  // gain tells them apart.
  if (const int left = diff.current.unfinished;
      looks_better && left > diff.baseline->unfinished && check.unit == Unit::nanoseconds) {
    return fmt::format("the workload now ends with {} still running, whose work is not measured",
                       counted(left, "background job"));
  }
  if (looks_better && (is_of_the_work_itself(check) || budget.metric == "kernel_count") &&
      !evidence.has_successors) {
    if (auto moved = moved_work(budget, diff)) {
      return moved;
    }
  }
  // Kernels that went into a graph which is traced as a whole are checked by its busy time.
  const bool is_partial = budget.metric == "kernel_time" && hides_kernels(diff, budget.scope);
  return is_tenfold(check) && !is_partial
             ? std::optional<std::string>("it is ten times as fast or more")
             : std::nullopt;
}

}  // namespace

Ruling rule_on_gain(const Check& check, const GainEvidence& evidence, const Diff& diff) {
  const std::optional<std::string> reason = why_implausible(check, evidence, diff);
  if (!reason) {
    return {};
  }
  return {.verdict = Verdict::inconclusive,
          .note = fmt::format("{}; if that is intended, {}", *reason,
                              diff.is_paired() ? "bless it or add --accept-changes"
                                               : "bless it as the new baseline"),
          .undecided = Undecided::implausible_gain};
}

}  // namespace perfgate
