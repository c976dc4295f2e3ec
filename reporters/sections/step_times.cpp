#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/base/text.hpp"
#include "framework/base/unicode.hpp"
#include "framework/stats/summary.hpp"
#include "reporters/sections/sections.hpp"

namespace perfgate::doc {
namespace {

constexpr std::size_t k_spark_columns = 50;
/// Fewer show no pattern.
constexpr std::size_t k_least_spark_steps = 8;
/// The lowest of the eight blocks of rising height.
constexpr char32_t k_lowest_block = 0x2581;
constexpr double k_highest_level = 7;
/// The scale spans this much of its foot at least, so that noise stays flat.
constexpr double k_least_spark_span = 0.25;

struct StepSide {
  std::string_view name;
  const StepTimes* times = nullptr;
};

std::vector<StepSide> step_sides(const WorkloadReport& workload) {
  std::vector<StepSide> sides{{"baseline", workload.baseline_illustration.step_times.get()},
                              {"current", workload.illustration.step_times.get()}};
  std::erase_if(sides, [](const StepSide& side) { return side.times == nullptr; });
  return sides;
}

/// The longest step in each `stride` of them.
std::vector<double> longest_of_each(const StepTimes& times, std::size_t stride) {
  std::vector<double> columns((times.steps - 1) / stride + 1);
  for (std::size_t point = 0; point < times.longest.size(); ++point) {
    const std::size_t first = point * times.stride;
    const std::size_t last = std::min(first + times.stride, times.steps) - 1;
    for (std::size_t column = first / stride; column <= last / stride; ++column) {
      columns[column] = std::max(columns[column], times.longest[point]);
    }
  }
  return columns;
}

std::string sparkline(const std::vector<double>& columns, double low, double high) {
  std::string line;
  for (const double value : columns) {
    const double level = std::round(k_highest_level * std::max(value - low, 0.0) / (high - low));
    line += to_utf8(k_lowest_block + static_cast<char32_t>(level));
  }
  return line;
}

Blocks sparklines(const std::vector<StepSide>& sides) {
  std::size_t steps = 0;
  double low = HUGE_VAL;
  double high = 0;
  for (const auto& [name, times] : sides) {
    steps = std::max(steps, times->steps);
    low = std::min(low, std::ranges::min(times->median));
    high = std::max(high, std::ranges::max(times->longest));
  }
  if (steps < k_least_spark_steps) {
    return {};
  }
  high = std::max({high, low * (1 + k_least_spark_span), 1.0});
  const std::size_t stride = (steps - 1) / k_spark_columns + 1;

  Table table{{text_column("step time"), figure_column("steps", Unit::count),
               figure_column("typical", Unit::nanoseconds),
               figure_column("longest", Unit::nanoseconds), text_column("in order")}};
  for (const auto& [name, times] : sides) {
    table.rows.push_back({name, static_cast<double>(times->steps), *stats::median(times->median),
                          std::ranges::max(times->longest),
                          code(sparkline(longest_of_each(*times, stride), low, high))});
  }
  return {std::move(table),
          Caption{fmt::format("in the last traced run; a bar is {}, on a scale from {} to {}",
                              stride == 1 ? "a step" : "the longest of " + counted(stride, "step"),
                              format_value(low, Unit::nanoseconds),
                              format_value(high, Unit::nanoseconds))}};
}

std::string steps_in_words(const std::vector<StepSide>& sides) {
  std::string words = "Each step of the last traced run, in order.";
  for (const auto& [name, times] : sides) {
    words += fmt::format(" {}: {}, typically {} and at most {}.", capitalised(name),
                         counted(times->steps, "step"),
                         format_value(*stats::median(times->median), Unit::nanoseconds),
                         format_value(std::ranges::max(times->longest), Unit::nanoseconds));
  }
  return words;
}

}  // namespace

Blocks step_times_section(const Topic& topic) {
  const WorkloadReport& workload = topic.workload;
  if (!workload.illustration.step_times) {
    return {};
  }
  const std::vector<StepSide> sides = step_sides(workload);
  if (topic.detail == Detail::full) {
    return {StepPlot{steps_in_words(sides), workload.baseline_illustration.step_times,
                     workload.illustration.step_times}};
  }
  const bool may_be_slower = workload.outcome == Verdict::inconclusive ||
                             workload.outcome == Verdict::over_budget ||
                             workload.outcome == Verdict::regressed;
  return may_be_slower ? sparklines(sides) : Blocks();
}

}  // namespace perfgate::doc
