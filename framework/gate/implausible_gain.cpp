#include "framework/gate/implausible_gain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "framework/base/text.hpp"
#include "framework/compare/renamed_kernels.hpp"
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
  return std::ranges::count(metrics, check.budget.metric) > 0;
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

/// A few noisy runs may pass without proving even a large gain.
bool looks_better(const Check& check) {
  return check.verdict == Verdict::improved || (!is_rate(check) && check.unit != Unit::fraction &&
                                                *check.current < 0.9 * *check.baseline);
}

bool could_pass(const Check& check) {
  return check.verdict <= Verdict::inconclusive && !check.undecided;
}

void doubt(Check& check, const std::string& reason, const Policy& policy) {
  check.verdict = Verdict::inconclusive;
  check.undecided = Undecided::implausible_gain;
  check.deciding_runs.reset();
  check.deciding_limit.reset();
  check.note = fmt::format(
      "{}; if that is intended, {}", reason,
      policy.paired ? "bless it or add --accept-changes" : "bless it as the new baseline");
}

std::optional<std::string> why_implausible(const Check& check, const Run& baseline,
                                           const Run& current, const Policy& policy) {
  const Budget& budget = check.budget;
  // A sleeping process may be a harmless monitor or a worker that nobody waited for, and only the
  // gain tells them apart.
  if (current.unfinished > baseline.unfinished && check.unit == Unit::nanoseconds &&
      looks_better(check)) {
    return fmt::format("the workload now ends with {} still running, whose work is not measured",
                       counted(current.unfinished, "background job"));
  }
  // A check that counts a scope's successors has nothing to gain from the move.
  if (looks_better(check) && (is_of_the_work_itself(check) || budget.metric == "kernel_count") &&
      !with_successors(budget, baseline, current)) {
    if (auto moved = moved_work(budget.scope, baseline, current, policy)) {
      return moved;
    }
  }
  // Kernels that went into a graph which is traced as a whole are checked by its busy time.
  const bool is_partial =
      budget.metric == "kernel_time" && hides_kernels(&baseline, current, budget.scope);
  return is_tenfold(check) && !is_partial
             ? std::optional<std::string>("it is ten times as fast or more")
             : std::nullopt;
}

}  // namespace

void doubt_gains(std::span<Check> checks, const Run& baseline, const Run& current,
                 const Policy& policy) {
  const std::optional<std::string> lost = lost_work(baseline, current);
  for (Check& check : checks) {
    if (!could_pass(check) || !check.change) {
      continue;
    }
    if (const auto reason = lost && looks_better(check)
                                ? lost
                                : why_implausible(check, baseline, current, policy)) {
      doubt(check, *reason, policy);
    }
  }
  const auto gates = [](const Check& check) { return check.budget.gate; };
  const auto blocks = [&](const Check& check) { return gates(check) && !could_pass(check); };
  if (const auto first = std::ranges::find_if(checks, gates);
      lost && first != checks.end() && std::ranges::none_of(checks, blocks)) {
    doubt(*first, *lost, policy);
  }
}

}  // namespace perfgate
