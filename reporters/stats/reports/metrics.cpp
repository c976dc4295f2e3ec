#include <utility>

#include "framework/metrics/metric.hpp"
#include "framework/sampling/counter_sample.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {
namespace {

bool has_more_than_benchmarks(const Trace& trace) {
  return !Activities{Activity::benchmarks}.covers(trace.captured);
}

Row counted_kernels_row(const View& view) {
  double total = 0;
  for (const auto& [name, count] : counted_launches(view)) {
    total += static_cast<double>(count);
  }
  return {text("kernel_count"), Figure{total, format_value(total, Unit::count)},
          k_unit_names.of(Unit::count), text("Kernels launched while counters were read")};
}

Table metrics_table(const View& view) {
  Section section{.title = "Metrics"};
  for (const Metric& metric : all_metrics()) {
    if (metric.is_counter() || !metric.applies_to(view.scope) ||
        !view.trace().captured.covers(metric.needs)) {
      continue;
    }
    if (const std::optional<double> value = metric.measure(view.events)) {
      section.rows.push_back({metric.name, Figure{*value, format_value(*value, metric.unit)},
                              k_unit_names.of(metric.unit), metric.summary});
    }
  }
  for (const std::string& name : counters_in(view.trace())) {
    const Counter counter = *find_counter(name);
    if (const CounterEstimate total = counter_in(view.events, counter); total.value) {
      section.rows.push_back({name, Figure{*total.value, format_value(*total.value, counter.unit)},
                              k_unit_names.of(counter.unit), counter.summary});
      section.note = total.remark().empty() ? "" : "Counters are " + total.remark() + ".";
    }
  }
  if (!view.trace().captured.has(Activity::kernels) &&
      view.trace().captured.has(Activity::counters)) {
    section.rows.push_back(counted_kernels_row(view));
  }
  Table table = table_of({{"name", "metric"},
                          {"value", "value", Unit::number},
                          {"unit", ""},
                          name_column("", "meaning")},
                         std::move(section));
  table.is_mapping = true;
  return table;
}

}  // namespace

StatsReport metrics_report() {
  return {.name = "metrics",
          .summary = "The metrics that budgets can limit",
          .supports = has_more_than_benchmarks,
          .remedy = "record with `perfgate profile`",
          .build = metrics_table};
}

}  // namespace perfgate::tables
