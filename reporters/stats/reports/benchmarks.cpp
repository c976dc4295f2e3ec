#include "framework/metrics/benchmarks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "framework/metrics/metric.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {
namespace {

constexpr EnumNames<BenchmarkResult::State, 3> k_result_states{{"measured", "skipped", "failed"}};

bool is_counter(std::string_view name) {
  return benchmark_metric(name).unit != Unit::nanoseconds ||
         std::ranges::count(k_per_call_metrics, name) > 0;
}

Cell result_value(const BenchmarkResult& result, const std::string& name) {
  const auto value = result.values.find(name);
  return value == result.values.end() ? Cell() : Cell(value->second);
}

NamedNumbers counters_of(const BenchmarkResult& result) {
  NamedNumbers counters;
  for (const auto& [name, value] : result.values) {
    if (is_counter(name)) {
      counters.emplace_back(name, value);
    }
  }
  return counters;
}

/// What went wrong, and its counters.
std::string result_remark(const BenchmarkResult& result) {
  std::vector<std::string> parts;
  if (result.state != BenchmarkResult::State::measured) {
    parts.push_back(fmt::format("{}{}{}", k_result_states.of(result.state),
                                result.message.empty() ? "" : ": ", result.message));
  } else if (!result.message.empty()) {
    parts.push_back("some repetitions failed: " + result.message);
  }
  for (const auto& [name, value] : counters_of(result)) {
    parts.push_back(fmt::format(
        "{}={}", name,
        format_value(value, name.ends_with("_time") ? benchmark_metric(name).unit : Unit::number)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

Table benchmarks_table(const View& view) {
  std::vector<Column> columns{name_column("name", "benchmark"),
                              {"state", ""},
                              {"message", ""},
                              {"repetitions", "repetitions", Unit::count},
                              {"median_ns", "median", Unit::nanoseconds},
                              {"mean_ns", "mean", Unit::nanoseconds},
                              {"cpu_time_ns", "CPU time", Unit::nanoseconds},
                              {"batch_time_ns", "in a batch", Unit::nanoseconds},
                              {.heading = "remark", .place = Column::Place::below},
                              {"counters", ""}};

  Section section{.title = "Benchmarks"};
  for (const BenchmarkResult& result : benchmarks_in(view.events).results) {
    const bool is_median = result.statistic == BenchmarkResult::Statistic::median;
    const Cell time = result_value(result, "real_time");
    section.rows.push_back(
        {result.name, k_result_states.of(result.state),
         result.message.empty() ? Cell() : Cell(result.message), number(result.repetitions),
         is_median ? time : Cell(), is_median ? Cell() : time, result_value(result, "cpu_time"),
         result_value(result, "batch_time"), result_remark(result), counters_of(result)});
  }
  return table_of(std::move(columns), std::move(section));
}

}  // namespace perfgate::tables
