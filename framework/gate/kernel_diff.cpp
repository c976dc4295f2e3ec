#include "framework/gate/kernel_diff.hpp"

#include <algorithm>
#include <cmath>

#include "framework/compare/comparison.hpp"
#include "framework/compare/kernel_pairs.hpp"
#include "framework/kernels/kernel_names.hpp"

namespace perfgate {
namespace {

/// The standard deviation of one kernel's time from one measurement to the next. It is far more
/// than that of their sum: short kernels feel every change in caches and clocks.
constexpr double k_kernel_drift = 0.015;
/// A change is worth a row if it is this much of all kernel time, or of the kernel's own.
constexpr double k_notable_of_all = 0.002;
constexpr double k_notable_of_own = 0.25;
/// Once kernels are known to be slower, those that did it are worth finding down to this change.
constexpr double k_smallest_change = 0.01;

/// How keenly the diff looks.
struct Threshold {
  /// It allows for how many kernels are tested.
  double tail = 0;
  double all_time = 0;
  bool has_alarm = false;
};

bool excludes_zero(const std::optional<Bounds>& bounds) {
  return !bounds || bounds->low > 0 || bounds->high < 0;
}

/// Whether a kernel that both sides ran is worth listing.
bool moved(const Pair& pair, const Threshold& threshold) {
  const Comparison counts(pair.baseline->samples(k_count), pair.current->samples(k_count),
                          Noise::exact, false);
  if (excludes_zero(counts.bounds(threshold.tail))) {
    return true;
  }
  const Comparison times(pair.baseline->samples(k_time), pair.current->samples(k_time),
                         Noise::device, true);
  const double change = std::abs(times.change().estimate);
  const bool is_notable = change >= k_notable_of_own ||
                          change * times.baseline() >= k_notable_of_all * threshold.all_time;
  if (threshold.has_alarm) {
    return is_notable && change >= k_smallest_change && excludes_zero(times.bounds(threshold.tail));
  }
  const Drift drift{.sigma = k_kernel_drift, .exposed = times.baseline(), .share_of_noise = 0.6};
  return is_notable && change > times.reach(threshold.tail, drift).high &&
         excludes_zero(times.bounds(threshold.tail, drift));
}

/// Whether a kernel that only one side ran is worth listing. One that some runs there lack too is
/// an autotuner's pick, and no news unless kernel time has moved.
bool came_or_went(const Pair& pair, const Threshold& threshold) {
  const Record* kernel = pair.baseline != nullptr ? pair.baseline : pair.current;
  return threshold.has_alarm ? typical_work(kernel).count > 0
                             : std::ranges::min(kernel->samples(k_count)) > 0;
}

bool says_kernels_moved(const Check& check) {
  return (check.budget.metric == "kernel_time" || check.budget.metric == "gpu_busy_time") &&
         (check.undecided || check.verdict == Verdict::improved ||
          check.verdict == Verdict::over_budget || check.verdict == Verdict::regressed);
}

KernelChange describe(const Pair& pair) {
  const std::string& name = pair.name();
  const KernelWork before = typical_work(pair.baseline);
  const KernelWork after = typical_work(pair.current);
  KernelChange change{.name = demangle(name),
                      .label = readable_name(name),
                      .baseline_time = before.time,
                      .current_time = after.time,
                      .baseline_count = before.count,
                      .current_count = after.count};
  using Kind = KernelChange::Kind;
  if (!pair.on_both_sides()) {
    change.kind = pair.baseline == nullptr ? Kind::added : Kind::gone;
  } else {
    change.kind = change.added_time() >= 0 ? Kind::slower : Kind::faster;
  }
  return change;
}

}  // namespace

KernelDiff diff_kernels(const Diff& diff, std::span<const Check> checks) {
  Threshold threshold{.tail = k_shown_tail / static_cast<double>(diff.kernels().size()),
                      .has_alarm = std::ranges::any_of(checks, says_kernels_moved)};
  for (const Pair& pair : diff.kernels()) {
    threshold.all_time += typical_work(pair.baseline).time;
  }
  KernelDiff kernels;
  for (const Pair& pair : diff.kernels()) {
    if (pair.on_both_sides() ? moved(pair, threshold) : came_or_went(pair, threshold)) {
      kernels.changes.push_back(describe(pair));
    } else {
      ++kernels.unchanged;
    }
  }
  std::ranges::stable_sort(kernels.changes, std::greater<>(), &KernelChange::added_time);
  return kernels;
}

}  // namespace perfgate
