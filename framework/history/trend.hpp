#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "framework/compare/drift.hpp"
#include "framework/history/track.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/model/survey.hpp"
#include "framework/stats/shifts.hpp"

namespace perfgate::history {

/// Whether `budget` wants its figure high, as it shows by having only floors.
bool is_better_higher(const Budget& budget);

/// The levels, noise and shifts of one figure. A point is a place in `TrackedFigure::runs`.
class Trend {
 public:
  /// Both must outlive this. Nothing for a metric that only a later perfgate knows.
  static std::optional<Trend> of(const Track& track, const TrackedFigure& figure);

  const TrackedFigure& figure() const { return *figure_; }
  const TrackedRun& run_at(std::size_t point) const { return track_->runs[figure_->runs[point]]; }
  Unit unit() const { return metric_.unit; }
  Noise noise() const { return metric_.noise; }
  /// Whether its noise is in proportion to it, which `drift` needs.
  bool is_logarithmic() const { return logarithmic_; }
  /// By point. A sum is scaled to the latest run's number of steps.
  std::span<const double> values() const { return values_; }

  /// Those that are large enough to matter, on the scale of `values`.
  std::span<const stats::Shift> shifts() const { return shifts_; }
  Move move_of(const stats::Shift& shift) const;

  /// The points before `end` that are at the level of the last of them. That is tested at
  /// `deviations` of the noise, and reaches back no further than the last shift.
  std::vector<std::size_t> level_before(std::size_t end, double deviations) const;
  /// Whether `level` is a single point that is worse than those before it, as after a bad night.
  bool may_be_outlier(std::span<const std::size_t> level) const;
  /// Where it is now. A last point that may be an outlier does not count.
  double level() const;

  /// Whether `value` is better than `than` by more than `deviations` of the noise, that between
  /// machines included.
  bool is_clearly_better(double value, double than, double deviations) const;

  /// How far a run of the same code lies from the mean of so many `points`, beyond what the noise
  /// of its processes explains, as the deviation of a logarithm. It is `usual` for such a figure
  /// unless the history shows more, or has the runs and machines to show less.
  double drift(std::size_t points, Separation separation, double usual) const;

 private:
  Trend(const Track& track, const TrackedFigure& figure, const Metric& metric);

  bool repeats_exactly() const;
  stats::NoiseBounds noise_bounds() const;
  bool matters(const stats::Shift& shift) const;
  double on_scale(double value) const;
  double off_scale(double fitted) const;

  const Track* track_;
  const TrackedFigure* figure_;
  Metric metric_;
  std::vector<double> values_;
  /// Noise that is proportional to a figure is even on that scale, so the fit is on it.
  bool logarithmic_ = false;
  /// Deviations on that scale: what a run's processes show, and of the machines' offsets.
  double within_ = 0;
  double between_machines_ = 0;
  stats::SeriesFit fit_;
  std::vector<stats::Shift> shifts_;
};

}  // namespace perfgate::history
