#include <utility>

#include "framework/metrics/metric.hpp"
#include "framework/sampling/counter_sample.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {
namespace {

Row metric_row(const Metric& metric, double value) {
  return {std::string(metric.name), Figure{value, format_value(value, metric.unit)},
          k_unit_names.of(metric.unit), metric.summary};
}

/// With those that only several ranks together have.
std::optional<double> value_with_ranks(const View& view, const Metric& metric) {
  if (const std::optional<double> value = value_in(metric, view.events)) {
    return value;
  }
  if (!metric.name.starts_with("nccl_")) {
    return std::nullopt;
  }
  const auto job = view.ranks().subjects.find({subjects::k_workload});
  return job == view.ranks().subjects.end()
             ? std::nullopt
             : job->second.figures.at(std::string(metric.name)).value;
}

Row counted_kernels_row(const View& view) {
  double total = 0;
  for (const auto& [name, count] : counted_launches(view)) {
    total += static_cast<double>(count);
  }
  return metric_row({"kernel_count", "Kernels launched while counters were read"}, total);
}

}  // namespace

Table metrics_table(const View& view) {
  Section section{.title = "Metrics"};
  for (const Metric& metric : all_metrics()) {
    if (metric.is_counter() || !metric.applies_to(view.scope) ||
        !is_recorded(metric, view.trace())) {
      continue;
    }
    if (const std::optional<double> value = value_with_ranks(view, metric)) {
      Metric shown = metric;
      if (metric.caveat != nullptr && !metric.caveat(view.trace()).empty()) {
        shown.summary = metric.caveat(view.trace());
      }
      section.rows.push_back(metric_row(shown, *value));
    }
  }
  const auto estimates = estimate_counters(view.events);
  for (const std::string& name : counters_in(view.trace())) {
    const Counter counter = *find_counter(name);
    if (const CounterEstimate& total = estimates.at(name); total.value) {
      section.rows.push_back(metric_row(counter.metric(), *total.value));
      section.note = total.remark().empty() ? "" : "Counters are " + total.remark() + ".";
    }
  }
  if (!times_kernels(view.trace()) && view.trace().captured.has(Activity::counters)) {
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

}  // namespace perfgate::tables
