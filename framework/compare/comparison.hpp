#pragma once

#include <array>
#include <optional>
#include <span>

#include "framework/compare/drift.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/model/check.hpp"
#include "framework/stats/estimate.hpp"

namespace perfgate {

/// Each tail of the 95% interval that reports show.
inline constexpr double k_shown_tail = 0.025;

/// A pass claims only one bound, so being 95% sure of it takes one tail.
inline constexpr double k_passing_tail = 0.05;

/// Kept, they count by their size, as they do in the time that users wait.
enum class Outliers { set_aside, kept };

/// In pairs, the Nth samples of the two sides took turns, so that only their difference is noise.
enum class Samples { apart, in_pairs };

/// The change between two sets of samples, neither empty, and how sure it is.
class Comparison {
 public:
  /// The change is a fraction of the baseline if `relative` is asked for and the baseline is not
  /// zero, and otherwise a difference.
  Comparison(std::span<const double> baseline, std::span<const double> current, Noise noise,
             bool relative, Outliers outliers = Outliers::set_aside,
             Samples samples = Samples::apart);

  double baseline() const { return baseline_; }
  double current() const { return current_; }
  Change change() const;

  /// Bounds on the change that are each wrong with probability `tail`; nothing from too few runs.
  /// With `drift`, they bound the part of it that the code made.
  std::optional<Bounds> bounds(double tail, const Drift& drift = {}) const;

  /// How far `drift` alone moves unchanged code, with probability `tail` either way.
  Bounds reach(double tail, const Drift& drift) const;

  /// `allowance` in the terms of `change`.
  double limit(const Allowance& allowance) const;
  /// The inverse: a change in the terms that `like` is written in.
  Allowance allowance(double change, const Allowance& like) const;

  /// The standard deviation of the baseline's runs, in the terms of `change`.
  double noise() const { return to_change(noise_); }
  /// The runs of the current side that were set aside as outliers.
  std::size_t outliers() const { return outliers_; }
  bool is_in_pairs() const { return in_pairs_; }
  /// Whether the current side is one run of something noisy, which might be an outlier.
  bool rests_on_one_run() const { return !exact_ && runs_[1] == 1; }

  /// Whether the runs are so few that each side could well have drawn one of two modes throughout.
  bool may_be_two_modes() const;

  /// What this would be with that many runs on each side, and the same change and noise.
  Comparison with_runs(int baseline, int current) const;

 private:
  Bounds drift_margins(double tail, const Drift& drift) const;
  double to_change(double shift) const;

  double baseline_ = 0;
  double current_ = 0;
  bool relative_ = false;
  bool logarithmic_ = false;
  bool exact_ = false;
  bool in_pairs_ = false;
  std::array<double, 2> runs_{};
  std::size_t outliers_ = 0;

  // These are in logarithms if `logarithmic_`, and else in the metric's unit.
  double noise_ = 0;
  std::optional<stats::Estimate> shift_;
  /// Of pairs, without doubtful outliers either: what more of them would show.
  std::optional<stats::Estimate> usual_shift_;
  /// For a count whose baseline never varied, the least and most that any run added.
  std::optional<Bounds> observed_;
};

}  // namespace perfgate
