#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "framework/sampling/counter_sample.hpp"
#include "reporters/stats/operation_text.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {
namespace {

Figure counter_figure(double value, std::string_view unit) {
  if (unit == "%") {
    return {value, format_value(value / 100, Unit::fraction)};
  }
  if (unit == "ns") {
    return {value, format_value(value, Unit::nanoseconds)};
  }
  if (unit == "B" || unit == "B/s") {
    return {value, format_value(value, unit == "B" ? Unit::bytes : Unit::bytes_per_second)};
  }
  const std::string digits = std::abs(value) < 1000 ? format_value(value, Unit::number)
                                                    : format_value(std::round(value), Unit::count);
  if (unit == "level") {
    return {value, digits + " of 10"};
  }
  return {value, unit.empty() ? digits : fmt::format("{} {}", digits, unit)};
}

struct CounterRow : KernelCounter {
  /// The launches that `mean` is extrapolated from.
  std::uint64_t profiled = 0;
};

/// In nvprof's units, so that the two read alike.
CounterRow own_row(NameId kernel, DeviceId device, const Counter& counter,
                   const CounterEstimate& estimate) {
  const bool is_share = counter.unit == Unit::fraction;
  const double scale = is_share ? 100 : 1;
  const char* bytes = counter.unit == Unit::bytes ? "B" : "";
  const char* unit = counter.unit == Unit::bytes_per_second ? "B/s" : bytes;
  return {{kernel, device, std::string(counter.name), is_share ? "%" : unit, estimate.launches,
           estimate.min * scale, estimate.max * scale, estimate.per_launch(counter) * scale},
          estimate.profiled};
}

std::vector<CounterRow> counter_rows(const View& view) {
  const Trace& trace = view.trace();
  std::vector<CounterRow> rows;
  rows.reserve(trace.counters.size());
  for (const KernelCounter& imported : trace.counters) {
    rows.push_back({imported, imported.launches});
  }
  std::map<std::pair<NameId, DeviceId>, std::vector<const CountedLaunch*>> by_kernel;
  for (const CountedLaunch* launch : view.events.launches) {
    by_kernel[{launch->kernel, launch->device}].push_back(launch);
  }
  const CounterEstimator estimator(trace);
  for (const std::string& name : counters_in(trace)) {
    const Counter counter = *find_counter(name);
    for (const auto& [key, launches] : by_kernel) {
      if (const CounterEstimate estimate = estimator.estimate(counter, launches); estimate.value) {
        rows.push_back(own_row(key.first, key.second, counter, estimate));
      }
    }
  }
  std::ranges::stable_sort(rows, {}, [&](const CounterRow& row) {
    return std::tuple(view.name(row.kernel), row.device, std::string_view(row.metric));
  });
  return rows;
}

std::string counters_note(const View& view) {
  if (view.events.open && !view.trace().counters.empty()) {
    return "They cover the whole run, whatever the window or range.";
  }
  const bool has_graphs = view.events.call_total(SpanKind::graph_launch).count > 0;
  const bool has_peers = std::ranges::any_of(view.events.launches, &CountedLaunch::waits_for_peers);
  return has_graphs || has_peers ? "Kernels that run in CUDA graphs or wait for peers cannot be "
                                   "profiled, and are left out."
                                 : "";
}

}  // namespace

Table counters_table(const View& view) {
  Section section{.title = "Counters, for one launch", .note = counters_note(view)};
  for (const CounterRow& row : counter_rows(view)) {
    section.rows.push_back(joined(
        kernel_cells(view.name(row.kernel)),
        {number(row.device), row.metric, row.unit.empty() ? Cell() : row.unit, number(row.launches),
         counter_figure(row.mean, row.unit), counter_figure(row.min, row.unit),
         counter_figure(row.max, row.unit), number(row.profiled)}));
  }
  return table_of(joined(kernel_columns(), {{"device", "device", Unit::count},
                                            name_column("metric", "counter"),
                                            {"unit", ""},
                                            {"count", "launches", Unit::count},
                                            {"mean", "mean", Unit::number},
                                            {"min", "min", Unit::number},
                                            {"max", "max", Unit::number},
                                            {"profiled", "profiled", Unit::count}}),
                  std::move(section));
}

}  // namespace perfgate::tables
