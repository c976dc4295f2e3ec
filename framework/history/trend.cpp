#include "framework/history/trend.hpp"

#include <algorithm>
#include <cmath>

#include "framework/stats/latest_level.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate::history {
namespace {

/// As shares of the figure: the usual scatter between runs on the GPU and on the host, and the
/// least that is believed.
constexpr double k_usual_device_scatter = 0.003;
constexpr double k_usual_host_scatter = 0.05;
constexpr double k_least_scatter = 0.0005;
/// A long history shows smaller shifts of a noisy figure too, which nobody could act on.
constexpr double k_least_change = 0.005;
constexpr double k_least_change_of_fraction = 0.01;

/// The most points that a level is taken from.
constexpr std::size_t k_longest_level = 30;
/// Of runs, and for the drift between machines, of machines.
constexpr std::size_t k_fewest_to_know_drift = 6;

}  // namespace

bool is_better_higher(const Budget& budget) {
  return (budget.max_decrease || budget.min) && !budget.max_increase && !budget.max;
}

std::optional<Trend> Trend::of(const Track& track, const TrackedFigure& figure) {
  const std::optional<Metric> metric = metric_in(figure.budget.scope.kind, figure.budget.metric);
  return metric ? std::optional(Trend(track, figure, *metric)) : std::nullopt;
}

Trend::Trend(const Track& track, const TrackedFigure& figure, const Metric& metric)
    : track_(&track), figure_(&figure), metric_(metric), values_(figure.values) {
  const int steps = track.runs.back().steps;
  const bool is_sum = metric.adds_up() && figure.budget.scope.kind != Scope::Kind::benchmark;
  std::vector<int> machines;
  machines.reserve(values_.size());
  for (std::size_t point = 0; point < values_.size(); ++point) {
    const TrackedRun& run = run_at(point);
    machines.push_back(run.machine_number);
    if (is_sum && steps > 0 && run.steps > 0 && run.steps != steps) {
      values_[point] = std::round(values_[point] * steps / run.steps);
    }
  }
  if (repeats_exactly()) {
    fit_ = stats::fit_exact_series(values_);
    shifts_ = fit_.shifts;
    return;
  }
  logarithmic_ = metric.unit != Unit::fraction && std::ranges::min(values_) > 0;
  std::vector<double> scaled(values_.size());
  std::ranges::transform(values_, scaled.begin(), [&](double value) { return on_scale(value); });
  const stats::NoiseBounds bounds = noise_bounds();
  within_ = bounds.within;
  fit_ = stats::fit_series(scaled, machines, bounds);
  std::ranges::transform(scaled, fit_.values, scaled.begin(), std::minus<>());
  between_machines_ = stats::standard_deviation(scaled).value_or(0);
  for (stats::Shift shift : fit_.shifts) {
    shift.before = off_scale(shift.before);
    shift.after = off_scale(shift.after);
    if (matters(shift)) {
      shifts_.push_back(shift);
    }
  }
}

Move Trend::move_of(const stats::Shift& shift) const {
  Move move{shift, (shift.after < shift.before) == is_better_higher(figure_->budget)};
  for (std::size_t* place : {&move.leaves, &move.at, &move.arrives}) {
    *place = run_at(*place).commit;
  }
  return move;
}

std::vector<std::size_t> Trend::level_before(std::size_t end, double deviations) const {
  std::size_t first = end - std::min(end, k_longest_level);
  for (const stats::Shift& shift : shifts_) {
    // The end of a slow drift is level enough for as far back as the test below finds.
    first = shift.at < end && !shift.is_gradual ? std::max(first, shift.at) : first;
  }
  std::vector<std::size_t> points = stats::latest_level(
      std::span(fit_.values).first(end).subspan(first), deviations * fit_.noise * std::sqrt(2.0));
  for (std::size_t& point : points) {
    point += first;
  }
  return points;
}

bool Trend::may_be_outlier(std::span<const std::size_t> level) const {
  const std::size_t point = level.back();
  const bool ends_a_drift = !shifts_.empty() && shifts_.back().arrives == point;
  return level.size() == 1 && point > 0 && fit_.noise > 0 && !ends_a_drift &&
         is_clearly_better(values_[point - 1], values_[point], 0) &&
         run_at(point).baseline == run_at(point - 1).baseline;
}

double Trend::level() const {
  constexpr double deviations = 3;
  std::vector<std::size_t> points = level_before(values_.size(), deviations);
  if (may_be_outlier(points)) {
    points = level_before(values_.size() - 1, deviations);
  }
  std::vector<double> fitted(points.size());
  std::ranges::transform(points, fitted.begin(), [&](std::size_t at) { return fit_.values[at]; });
  return off_scale(*stats::mean(fitted));
}

bool Trend::is_clearly_better(double value, double than, double deviations) const {
  const double lead = logarithmic_ && value <= 0 ? -HUGE_VAL : on_scale(value) - on_scale(than);
  return (is_better_higher(figure_->budget) ? lead : -lead) >
         deviations * std::hypot(fit_.noise, between_machines_) * std::sqrt(2.0);
}

double Trend::drift(std::size_t points, Separation separation, double usual) const {
  if (values_.size() < k_fewest_to_know_drift) {
    return usual;
  }
  // Both terms are estimates, so their difference is not trusted to be near zero.
  const double variance = fit_.noise * fit_.noise;
  double sigma = std::sqrt(std::max(variance - within_ * within_, variance / 4));
  bool is_known = true;
  if (separation == Separation::other_machine) {
    sigma = std::hypot(sigma, between_machines_);
    is_known = track_->machine_numbers.size() >= k_fewest_to_know_drift;
  }
  sigma *= std::sqrt(1 + 1 / static_cast<double>(points));
  return is_known ? sigma : std::max(sigma, usual);
}

/// A count may differ in each run, as that of a harness that is boxed by time does.
bool Trend::repeats_exactly() const {
  const auto varied =
      std::ranges::count_if(figure_->errors, [](double error) { return error > 0; });
  const bool is_nothing = stats::constant(values_) && values_.front() == 0;
  return is_nothing || (metric_.noise == Noise::exact && varied * 10 <= std::ssize(values_));
}

stats::NoiseBounds Trend::noise_bounds() const {
  std::vector<double> errors = figure_->errors;
  double size = 1;
  if (logarithmic_) {
    std::ranges::transform(errors, figure_->values, errors.begin(), std::divides<>());
  } else if (metric_.unit != Unit::fraction) {
    size = std::max(-std::ranges::min(values_), std::ranges::max(values_));
  }
  const double usual = metric_.noise == Noise::host ? k_usual_host_scatter : k_usual_device_scatter;
  return {*stats::median(errors), usual * size, k_least_scatter * size};
}

bool Trend::matters(const stats::Shift& shift) const {
  return std::abs(shift.after - shift.before) >= (metric_.unit == Unit::fraction
                                                      ? k_least_change_of_fraction
                                                      : k_least_change * std::abs(shift.before));
}

double Trend::on_scale(double value) const {
  return logarithmic_ ? std::log(value) : value;
}

double Trend::off_scale(double fitted) const {
  return logarithmic_ ? std::exp(fitted) : fitted;
}

}  // namespace perfgate::history
