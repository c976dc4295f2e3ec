#include <fmt/format.h>

#include <algorithm>

#include "reporters/sections/sections.hpp"

namespace perfgate::doc {
namespace {

/// "1.20 s (+3.1%)".
std::string rank_cell(const RankChange& rank, const std::string& metric) {
  const auto now = rank.current.find(metric);
  if (now == rank.current.end()) {
    return "";
  }
  const Unit unit = metric.ends_with("_fraction") ? Unit::fraction : Unit::nanoseconds;
  std::string value = format_value(now->second, unit);
  const auto before = rank.baseline.find(metric);
  if (before == rank.baseline.end()) {
    return value;
  }
  return fmt::format("{} ({})", value,
                     unit == Unit::fraction || before->second == 0
                         ? format_difference(now->second - before->second, unit)
                         : format_relative(now->second / before->second - 1));
}

}  // namespace

Blocks ranks_section(const Topic& topic) {
  const std::vector<RankChange>& ranks = topic.workload.ranks;
  Table table{{text_column("")}};
  for (const RankChange& rank : ranks) {
    table.rows.push_back({to_string(rank.seat) + (rank.slowest ? " (slowest)" : "")});
  }
  for (const std::string_view name : k_rank_metrics) {
    const std::string metric(name);
    const auto has_some = [&](const RankChange& rank) {
      return rank.current.contains(metric) && rank.current.at(metric) > 0;
    };
    if (std::ranges::any_of(ranks, has_some)) {
      table.columns.push_back(figure_column(name));
      for (std::size_t row = 0; row < ranks.size(); ++row) {
        table.rows[row].emplace_back(rank_cell(ranks[row], metric));
      }
    }
  }
  return {std::move(table)};
}

}  // namespace perfgate::doc
