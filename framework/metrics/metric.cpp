#include "framework/metrics/metric.hpp"

#include <algorithm>

#include "framework/metrics/counters.hpp"
#include "framework/metrics/groups.hpp"
#include "framework/model/seat.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {
namespace {

constexpr std::array k_any_source{Source::probe, Source::host, Source::traces, Source::file};
constexpr std::array k_running_sources{Source::probe, Source::host, Source::file};
constexpr std::array k_importing_sources{Source::traces, Source::file};

}  // namespace

bool Metric::adds_up() const {
  const bool is_ratio = unit == Unit::fraction || unit == Unit::bytes_per_second;
  return !is_level && !is_ratio && tail_of.empty() && !needs.has(Activity::process);
}

bool Metric::applies_to(Scope::Kind scope) const {
  switch (scope) {
    case Scope::Kind::whole: return true;
    case Scope::Kind::range: return reach >= Reach::ranges;
    case Scope::Kind::kernel: return reach >= Reach::kernels;
    case Scope::Kind::module: return name == "kernel_time" || name == "kernel_count";
    case Scope::Kind::slowest_rank: return std::ranges::count(k_rank_metrics, name) > 0;
    case Scope::Kind::benchmark:
    case Scope::Kind::figure: break;
  }
  return false;
}

bool Metric::available_from(Source source) const {
  if (!sources.empty()) {
    return std::ranges::count(sources, source) > 0;
  }
  return source != Source::host || Activities{Activity::ranges, Activity::process}.covers(needs);
}

bool Metric::suits_light_runs() const {
  // Idle needs busy time too, which traced runs lend it.
  return name == "gpu_idle_fraction" ||
         (!needs_tracing &&
          Activities{Activity::ranges, Activity::process, Activity::device_samples}.covers(needs));
}

std::span<const Metric> all_metrics() {
  static const std::vector<Metric> metrics = [] {
    std::vector<Metric> all;
    for (const auto& group : {gpu_time_metrics(), host_metrics(), tail_metrics(), copy_metrics(),
                              count_metrics(), tensor_metrics(), device_metrics()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    std::ranges::transform(all_counters(), std::back_inserter(all), &Counter::metric);
    return all;
  }();
  return metrics;
}

const Metric* find_metric(std::string_view name) {
  const auto found = std::ranges::find(all_metrics(), name, &Metric::name);
  return found == all_metrics().end() ? nullptr : &*found;
}

Metric benchmark_metric(std::string_view name) {
  if (std::ranges::count(k_per_call_metrics, name) > 0) {
    Metric metric = *find_metric(name);
    // The shortest kernels move by several ticks of the GPU's timer from one process to the next.
    metric.default_budget = name == "kernel_time"
                                ? std::optional(DefaultBudget{.allowance = {0.05}, .least = 250})
                                : std::nullopt;
    return metric;
  }
  if (name == "real_time") {
    return {.name = name,
            .unit = Unit::nanoseconds,
            .noise = Noise::host,
            .needs = {Activity::benchmarks},
            .default_budget = DefaultBudget{{0.10}},
            .sources = k_any_source};
  }
  return {.name = name,
          .unit = name == "cpu_time" || name == "batch_time" ? Unit::nanoseconds : Unit::number,
          .noise = Noise::host,
          .needs = {Activity::benchmarks},
          .sources = k_importing_sources};
}

std::optional<Metric> metric_in(Scope::Kind scope, std::string_view name) {
  if (scope == Scope::Kind::benchmark) {
    return benchmark_metric(name);
  }
  if (scope == Scope::Kind::figure) {
    return Metric{.name = name,
                  .unit = Unit::number,
                  .noise = Noise::host,
                  .needs = {Activity::process},
                  .sources = k_running_sources};
  }
  if (const std::optional<Counter> counter = find_counter(name)) {
    return counter->metric();
  }
  const Metric* metric = find_metric(name);
  return metric != nullptr ? std::optional(*metric) : std::nullopt;
}

bool is_recorded(const Metric& metric, const Trace& trace) {
  return trace.captured.covers(metric.needs) || trace.tallies.metrics.contains(metric.name) ||
         (metric.from_totals && !trace.tallies.kernels.empty());
}

std::optional<double> value_in(const Metric& metric, const TraceView& view) {
  const auto& tallied = view.trace->tallies.metrics;
  if (const auto whole_run = tallied.find(metric.name); whole_run != tallied.end()) {
    return view.open ? std::nullopt : std::optional(whole_run->second);
  }
  return metric.measure(view);
}

const BlindSpot* blind_spot_of(const Metric& metric, const Trace& trace) {
  const auto spot = std::ranges::find_if(
      trace.blind_spots, [&](const BlindSpot& one) { return metric.needs.has(one.activity); });
  return spot == trace.blind_spots.end() ? nullptr : &*spot;
}

std::vector<std::string_view> metric_names() {
  std::vector<std::string_view> names;
  for (const Metric& metric : all_metrics()) {
    names.push_back(metric.name);
  }
  return names;
}

}  // namespace perfgate
