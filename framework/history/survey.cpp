#include "framework/history/survey.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "framework/compare/per_step.hpp"
#include "framework/history/causes.hpp"
#include "framework/history/kernel_trends.hpp"
#include "framework/history/trend.hpp"
#include "framework/stats/outliers.hpp"

namespace perfgate::history {
namespace {

/// A gain has lasted once the runs of so many commits in a row have it.
constexpr std::size_t k_lasting_commits = 5;

/// What `baseline` has for a figure, for the `steps` of the latest run.
std::optional<double> blessed_value(const Measurement* baseline, const Budget& figure, int steps) {
  if (baseline == nullptr || !has_samples(*baseline, figure.metric, figure.scope)) {
    return std::nullopt;
  }
  const double value =
      stats::typical(usual_samples(*find_series(*baseline, figure.metric, figure.scope)));
  const std::optional<int> own_steps = steps_of(*baseline);
  const bool is_sum = metric_of(figure).adds_up() && figure.scope.kind != Scope::Kind::benchmark;
  return is_sum && steps > 0 && own_steps ? value * steps / *own_steps : value;
}

/// How much of its allowance `value` uses up; below zero for a gain. Nothing without one.
std::optional<double> share_of_allowance(double value, const FigureHistory& figure) {
  const Budget& budget = figure.budget;
  if (!figure.baseline || !budget.needs_baseline()) {
    return std::nullopt;
  }
  const double rise = value - *figure.baseline;
  const bool by_floor = budget.max_decrease && (!budget.max_increase || rise < 0);
  const Allowance& allowed = by_floor ? *budget.max_decrease : *budget.max_increase;
  const double room = allowed.room_from(*figure.baseline);
  return rise == 0 ? 0 : (by_floor ? -rise : rise) / room;
}

Verdict standing_of(const FigureHistory& figure) {
  const Budget& budget = figure.budget;
  const std::optional<double> used = share_of_allowance(figure.level, figure);
  if (used > 1 + 1e-9) {
    return Verdict::regressed;
  }
  if (figure.level > budget.max.value_or(HUGE_VAL) ||
      figure.level < budget.min.value_or(-HUGE_VAL)) {
    return Verdict::over_budget;
  }
  if (budget.needs_baseline() && !used) {
    return Verdict::no_baseline;
  }
  return used && *used < -1 ? Verdict::improved : Verdict::passed;
}

bool has_lasted(const FigureHistory& figure) {
  std::set<std::size_t> commits;
  for (std::size_t point = figure.values.size();
       point-- > 0 && commits.size() < k_lasting_commits;) {
    if (share_of_allowance(figure.values[point], figure) >= -0.5) {
      return false;
    }
    commits.insert(figure.commits[point]);
  }
  return commits.size() == k_lasting_commits;
}

FigureHistory history_of(const Trend& trend, const Measurement* baseline, int steps) {
  FigureHistory figure{.budget = trend.figure().budget,
                       .unit = trend.unit(),
                       .values = {trend.values().begin(), trend.values().end()},
                       .level = trend.level(),
                       .baseline = blessed_value(baseline, trend.figure().budget, steps)};
  // A summary keeps eight digits.
  if (figure.baseline &&
      std::abs(figure.level - *figure.baseline) < 1e-7 * std::abs(figure.level) &&
      trend.noise() != Noise::exact) {
    figure.level = *figure.baseline;
  }
  figure.commits.reserve(figure.values.size());
  for (std::size_t point = 0; point < figure.values.size(); ++point) {
    figure.commits.push_back(trend.run_at(point).commit);
  }
  for (const stats::Shift& shift : trend.shifts()) {
    figure.moves.push_back(trend.move_of(shift));
  }
  figure.standing = standing_of(figure);
  figure.is_lasting_gain = figure.standing == Verdict::improved && has_lasted(figure);
  return figure;
}

/// Of what has gone from the workload, the past alone would crowd the page.
std::vector<Trend> trends_in(const Track& track) {
  constexpr std::size_t runs_until_gone = 30;
  std::vector<Trend> trends;
  for (const auto& [name, figure] : track.figures) {
    if (figure.runs.back() + runs_until_gone >= track.runs.size()) {
      if (std::optional<Trend> trend = Trend::of(track, figure)) {
        trends.push_back(std::move(*trend));
      }
    }
  }
  return trends;
}

/// The greater is the worse.
auto badness_of(const FigureHistory& figure) {
  const double start =
      figure.baseline.value_or(figure.moves.empty() ? figure.level : figure.moves.front().before);
  const double rise =
      figure.level == start
          ? 0
          : (figure.level - start) / std::abs(figure.unit == Unit::fraction ? 1 : start);
  return std::tuple(figure.budget.gate && figure.standing >= Verdict::over_budget,
                    figure.budget.gate, is_better_higher(figure.budget) ? -rise : rise);
}

void judge_standing(WorkloadHistory& workload) {
  std::optional<Verdict> worst;
  bool gains = false;
  bool loses = false;
  for (const FigureHistory& figure : workload.figures) {
    if (figure.budget.gate) {
      worst = std::max(worst, std::optional(figure.standing));
      gains |= figure.is_lasting_gain;
      loses |=
          figure.standing >= Verdict::over_budget || share_of_allowance(figure.level, figure) > 0.5;
    }
  }
  workload.standing = worst.value_or(Verdict::no_baseline);
  workload.has_lasting_gain = gains && !loses;
}

}  // namespace

WorkloadHistory survey_track(const History& history, const Track::Name& name,
                             const Measurement* baseline, Kernels kernels) {
  const Track& track = history.tracks().at(name);
  WorkloadHistory workload{name.suite, name.workload, name.gpu, track.runs.size(),
                           track.runs.back().commit};
  std::vector<std::pair<FigureHistory, Trend>> figures;
  for (Trend& trend : trends_in(track)) {
    figures.emplace_back(history_of(trend, baseline, track.runs.back().steps), std::move(trend));
  }
  std::ranges::stable_sort(figures, std::greater<>(),
                           [](const auto& one) { return badness_of(one.first); });
  std::vector<Trend> trends;
  for (auto& [figure, trend] : figures) {
    workload.figures.push_back(std::move(figure));
    trends.push_back(std::move(trend));
  }
  workload.changes = explain_changes(history, track, trends);
  judge_standing(workload);
  workload.has_lasting_gain &= !track.runs.back().doubted;

  if (kernels == Kernels::followed) {
    const Track of_kernels = kernel_track(history, track);
    for (const Trend& trend : trends_in(of_kernels)) {
      workload.kernels.push_back(history_of(trend, nullptr, 0));
    }
    std::ranges::stable_sort(workload.kernels, std::greater<>(), &FigureHistory::level);
  }
  return workload;
}

void sort_worst_first(std::vector<WorkloadHistory>& workloads) {
  std::ranges::stable_sort(workloads, std::greater<>(), [](const WorkloadHistory& workload) {
    return badness_of(workload.figures.empty() ? FigureHistory{} : workload.figures.front());
  });
}

}  // namespace perfgate::history
