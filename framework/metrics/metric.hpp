#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "framework/base/units.hpp"
#include "framework/model/budget.hpp"
#include "framework/model/suite.hpp"
#include "framework/model/trace.hpp"

namespace perfgate {

struct TraceView;

/// How a metric varies between runs of unchanged code.
enum class Noise {
  /// Counts and bytes, which usually repeat exactly.
  exact,
  /// Times on the GPU and memory in use, which repeat to about 1%, even across machines.
  device,
  /// Figures that depend on the host, which move by 10% and more.
  host,
};

/// The narrowest scope in which a metric means something. Each includes those before it.
enum class Reach { workload, ranges, kernels };

/// The `max_increase` that a metric has unless the suite says otherwise: the largest of these.
struct DefaultBudget {
  Allowance allowance;
  /// An amount in the metric's unit that is too small to matter.
  double least = 0;
  /// What one more of the metric's unit costs, in nanoseconds. If not zero, as many are allowed as
  /// cost too little of the workload's time to matter.
  double cost = 0;
};

/// Everything that validation, help, measuring and the gate know about one metric.
struct Metric {
  std::string_view name;
  std::string_view summary;
  /// A paragraph of Markdown for `perfgate list NAME` and the manual; may be empty.
  std::string_view details;
  Unit unit = Unit::count;
  Noise noise = Noise::exact;
  Reach reach = Reach::ranges;
  /// What a trace must have captured.
  Activities needs;
  std::optional<DefaultBudget> default_budget;
  /// Nothing if the trace lacks what it takes, such as the size of a copy.
  std::optional<double> (*measure)(const TraceView&) = nullptr;
  std::string_view lacking;  ///< Why `measure` may give nothing; empty if there is no usual reason.
  /// Whether it depends on when GPU work ends, where there is any, though it `needs` none.
  bool needs_tracing = false;
  /// For a percentile, the metric that sums or averages the same lengths.
  std::string_view tail_of;
  /// If any are listed, the only sources that have it, whatever it `needs`.
  std::span<const Source> sources;
  /// Why its value says little of the program in this trace; empty if it says what it should.
  std::string_view (*caveat)(const Trace&) = nullptr;

  /// Whether it is a peak or a mean, or otherwise no larger for a window that holds more steps.
  bool is_level = false;
  /// Whether `measure` reads only each kernel's total, so that a summary serves it too.
  bool from_totals = false;

  /// Whether it is a sum over the window, which grows with the number of steps.
  bool adds_up() const;
  /// A counter has no `measure`; `estimate_counters` takes its place.
  bool is_counter() const { return needs.has(Activity::counters); }
  bool applies_to(Scope::Kind scope) const;
  /// False if no workload of that source could measure it.
  bool available_from(Source source) const;
  /// Whether it can be taken from runs without GPU activity, which the probe does not slow.
  bool suits_light_runs() const;
};

/// Every metric, in the order that help lists them.
std::span<const Metric> all_metrics();

/// The metric of that name, or null.
const Metric* find_metric(std::string_view name);

/// The metrics that a benchmark under the probe has, for one call.
inline constexpr auto k_per_call_metrics = std::to_array<std::string_view>(
    {"kernel_time", "gpu_busy_time", "memcpy_time", "kernel_count", "sync_count"});

/// One of those, or a time or counter of a benchmark's result. Counters can have any name, which
/// must outlive this.
Metric benchmark_metric(std::string_view name);

/// The metric that `name` means in that kind of scope, if any. `name` must outlive it.
std::optional<Metric> metric_in(Scope::Kind scope, std::string_view name);

/// That of `budget`, which must have one and outlive it.
inline Metric metric_of(const Budget& budget) {
  return metric_in(budget.scope.kind, budget.metric).value();
}

/// Whether `trace` has what it takes to measure `metric`, which is no counter.
bool is_recorded(const Metric& metric, const Trace& trace);

/// The value of such a metric. Nothing if `view` lacks it all the same.
std::optional<double> value_in(const Metric& metric, const TraceView& view);

/// What keeps `trace` from giving a true value of `metric`, or null.
const BlindSpot* blind_spot_of(const Metric& metric, const Trace& trace);

/// The names of `all_metrics`, for suggestions.
std::vector<std::string_view> metric_names();

}  // namespace perfgate
