#include "reporters/pages/history_plots.hpp"

#include <fmt/format.h>

#include <cmath>

#include "framework/base/text.hpp"
#include "reporters/check_text.hpp"

namespace perfgate::doc {
namespace {

constexpr std::size_t k_day_ticks = 5;
constexpr std::size_t k_longest_tip = 60;

std::vector<TrendPlot::Point> corners_of_levels(const FigureHistory& figure) {
  const auto at = [](std::size_t commit) { return static_cast<double>(commit); };
  std::vector<TrendPlot::Point> corners{
      {at(figure.commits.front()),
       figure.moves.empty() ? figure.level : figure.moves.front().before}};
  for (const Move& move : figure.moves) {
    corners.push_back({at(move.is_gradual ? move.leaves : move.at), move.before});
    corners.push_back({at(move.at), move.after});
  }
  corners.push_back({at(figure.commits.back()), corners.back().value});
  return corners;
}

}  // namespace

TrendPlot plot_history(const FigureHistory& figure, std::span<const Commit> commits,
                       const CommitLinks& links) {
  const auto point_at = [&](std::size_t place, double value, const std::string& words) {
    const Commit& commit = commits[place];
    return TrendPlot::Point{static_cast<double>(place), value,
                            fmt::format("{} at {}, {}: {}", words, short_id(commit.id), commit.day,
                                        ellipsize(valid_utf8(commit.subject), k_longest_tip)),
                            links.address_of(commit.id)};
  };
  const Check standing{.budget = figure.budget, .baseline = figure.baseline};
  TrendPlot plot{.description = fmt::format("{} in {}, with {}", check_name(standing),
                                            counted(figure.values.size(), "run"),
                                            counted(figure.moves.size(), "change")),
                 .unit = figure.unit,
                 .levels = corners_of_levels(figure),
                 .baseline = figure.baseline,
                 .limits = limit_values(standing)};
  for (std::size_t run = 0; run < figure.values.size(); ++run) {
    const double value = figure.values[run];
    plot.points.push_back(
        figure.values.size() <= TrendPlot::k_most_dots
            ? point_at(figure.commits[run], value, format_value(value, figure.unit))
            : TrendPlot::Point{static_cast<double>(figure.commits[run]), value});
  }
  for (const Move& move :
       std::span(figure.moves).last(std::min(figure.moves.size(), TrendPlot::k_most_dots))) {
    const std::string size = change_text(move.before, move.after, figure.unit);
    plot.changes.push_back(
        {point_at(move.at, move.after, size + (move.is_gradual ? " of drift, ending" : "")), size,
         move.is_worse});
  }
  for (std::size_t tick = 0; tick < k_day_ticks; ++tick) {
    const std::size_t first = figure.commits.front();
    const std::size_t place = first + (figure.commits.back() - first) * tick / (k_day_ticks - 1);
    if (plot.ticks.empty() || plot.ticks.back().label != commits[place].day) {
      plot.ticks.push_back({static_cast<double>(place), 0, commits[place].day});
    }
  }
  return plot;
}

}  // namespace perfgate::doc
