#include <cmath>
#include <map>

#include "reporters/sections/sections.hpp"

namespace perfgate::doc {
namespace {

constexpr std::size_t k_most_idle_rows = 5;

void include(IdleChange& sum, const IdleChange& part) {
  sum.baseline += part.baseline;
  sum.current += part.current;
}

BarPlot idle_by_cause(const std::vector<IdleChange>& idle) {
  std::map<IdleCause, IdleChange> causes;
  for (const IdleChange& part : idle) {
    include(causes[part.cause], part);
  }
  BarPlot plot{Unit::nanoseconds};
  for (const auto& [cause, sum] : causes) {
    plot.parts.push_back({std::string(k_idle_cause_phrases.of(cause)), static_cast<int>(cause),
                          sum.baseline, sum.current});
  }
  return plot;
}

Row idle_row(std::string_view doing, const IdleChange& part) {
  return {doing, code(part.range), part.baseline, part.current,
          format_difference(part.current - part.baseline, Unit::nanoseconds)};
}

/// The parts that moved the most, the rest as one, and the total. None unless the workload has a
/// finding and its idle time moved by a noticeable amount.
std::vector<Row> idle_rows(const WorkloadReport& workload) {
  IdleChange total;
  for (const IdleChange& part : workload.idle) {
    include(total, part);
  }
  const double moved = std::abs(total.current - total.baseline);
  if (workload.findings.empty() || moved <= 0.2 * total.baseline) {
    return {};
  }
  std::vector<Row> rows;
  IdleChange rest;
  for (const IdleChange& part : workload.idle) {
    if (rows.size() < k_most_idle_rows && std::abs(part.current - part.baseline) >= 0.03 * moved) {
      rows.push_back(idle_row(k_idle_cause_phrases.of(part.cause), part));
    } else {
      include(rest, part);
    }
  }
  if (rest != IdleChange{}) {
    rows.push_back(idle_row("the rest", rest));
  }
  rows.push_back(idle_row("in all", total));
  return rows;
}

}  // namespace

Blocks idle_section(const Topic& topic) {
  return {idle_by_cause(topic.workload.idle),
          Table{{text_column("GPU idle while"), text_column("range", Column::Place::last),
                 baseline_column(Unit::nanoseconds), figure_column("current", Unit::nanoseconds),
                 figure_column("added")},
                idle_rows(topic.workload)}};
}

}  // namespace perfgate::doc
