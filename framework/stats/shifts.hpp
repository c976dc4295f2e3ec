#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace perfgate::stats {

/// A lasting change in the level of a series.
struct Shift {
  /// The last value that is surely at the old level, the likeliest first one at the new, and the
  /// first that surely is.
  std::size_t leaves = 0;
  std::size_t at = 0;
  std::size_t arrives = 0;
  double before = 0;
  double after = 0;
  /// Whether it built up from `leaves` to `arrives`, and was no step.
  bool is_gradual = false;
};

/// What is known of a series' noise apart from its values, as standard deviations.
struct NoiseBounds {
  /// What the runs behind each value show. The noise can be far less only by chance.
  double within = 0;
  /// What is usual for such a figure. It takes many values to show that the noise is far more.
  double usual = 0;
  /// Above zero. No difference that is less than this means anything.
  double least = 0;
};

struct SeriesFit {
  /// With the offset of each one's machine taken out.
  std::vector<double> values;
  /// Their standard deviation about their levels, outliers aside.
  double noise = 0;
  /// In order.
  std::vector<Shift> shifts;
};

/// Finds the steps and slow drift in `values`, which are in the order of time, and not empty.
/// `machines` numbers the machine of each, from zero. It takes about linear time.
SeriesFit fit_series(std::span<const double> values, std::span<const int> machines,
                     const NoiseBounds& bounds);

/// For a series without noise, in which each difference is a step.
SeriesFit fit_exact_series(std::span<const double> values);

}  // namespace perfgate::stats
