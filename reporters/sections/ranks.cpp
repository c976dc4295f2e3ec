#include <fmt/format.h>

#include <algorithm>

#include "framework/stats/summary.hpp"
#include "reporters/sections/sections.hpp"

namespace perfgate::doc {
namespace {

/// A larger job has rows for some of its slowest ranks, and three for the rest.
constexpr std::size_t k_most_rank_rows = 16;
constexpr std::size_t k_most_slowest_rows = 8;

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
  // A wait grows from next to nothing.
  const bool is_absolute =
      unit == Unit::fraction || before->second == 0 || metric == "nccl_wait_time";
  return fmt::format("{} ({})", value,
                     is_absolute ? format_difference(now->second - before->second, unit)
                                 : format_relative(now->second / before->second - 1));
}

/// Those that any rank has, but for a sum whose parts are shown.
std::vector<std::string_view> shown_figures(const std::vector<RankChange>& ranks) {
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(ranks, [key = std::string(name)](const RankChange& rank) {
      return rank.current.contains(key) && rank.current.at(key) > 0;
    });
  };
  const bool is_split = has("nccl_transfer_time");
  std::vector<std::string_view> names;
  for (const std::string_view name : k_rank_metrics) {
    if (has(name) && name != (has("nccl_time") ? "kernel_time" : "compute_time") &&
        (name != "nccl_time" || !is_split)) {
      names.push_back(name);
    }
    if (name == "nccl_transfer_time" && is_split && has(k_unmatched)) {
      names.emplace_back(k_unmatched);
    }
  }
  return names;
}

/// A rank that has `pick` of each figure among `ranks`.
template <typename Pick>
RankChange made_up_rank(const std::vector<const RankChange*>& ranks, Pick pick) {
  RankChange result;
  for (const auto side : {&RankChange::baseline, &RankChange::current}) {
    std::map<std::string, std::vector<double>> values;
    for (const RankChange* rank : ranks) {
      for (const auto& [metric, value] : rank->*side) {
        values[metric].push_back(value);
      }
    }
    for (const auto& [metric, all] : values) {
      (result.*side)[metric] = pick(all);
    }
  }
  return result;
}

}  // namespace

Blocks ranks_section(const Topic& topic) {
  const std::vector<RankChange>& ranks = topic.workload.ranks;
  const std::vector<std::string_view> figures = shown_figures(ranks);
  Table table{{text_column(""), text_column("host")}};
  for (const std::string_view name : figures) {
    table.columns.push_back(figure_column(name == k_unmatched ? "unmatched" : name));
  }
  const auto add_row = [&](std::string label, const RankChange& rank) {
    Row& row = table.rows.emplace_back(Row{std::move(label), code(rank.host)});
    for (const std::string_view name : figures) {
      row.emplace_back(rank_cell(rank, std::string(name)));
    }
  };
  std::vector<const RankChange*> rest;
  for (const RankChange& rank : ranks) {
    if (ranks.size() <= k_most_rank_rows ||
        (rank.slowest && table.rows.size() < k_most_slowest_rows)) {
      add_row(to_string(rank.seat) + (rank.slowest ? " (slowest)" : ""), rank);
    } else {
      rest.push_back(&rank);
    }
  }
  if (rest.empty()) {
    return {std::move(table)};
  }
  const std::string caption =
      fmt::format("The last three rows are of {} {} ranks; report.json has each.",
                  table.rows.empty() ? "all" : "the other",
                  format_value(static_cast<double>(rest.size()), Unit::count));
  add_row("least", made_up_rank(rest, [](const auto& all) { return std::ranges::min(all); }));
  add_row("median", made_up_rank(rest, [](const auto& all) { return *stats::median(all); }));
  add_row("most", made_up_rank(rest, [](const auto& all) { return std::ranges::max(all); }));
  return {std::move(table), Caption{caption}};
}

}  // namespace perfgate::doc
