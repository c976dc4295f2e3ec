#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace perfgate::stats {

/// A level, a straight line from the value at `leaves` to the one at `arrives`, and another level.
/// It is a step if those two are neighbours.
struct Ramp {
  std::size_t leaves = 0;
  std::size_t arrives = 0;
  double before = 0;
  double after = 0;
  /// By how much its squared error is less than that of one level.
  double gain = 0;
};

/// Least squares on any stretch of one series, each in constant time.
class StretchFits {
 public:
  explicit StretchFits(std::span<const double> values);

  // A stretch runs from `first` up to, but not including, `end`, and is not empty.

  double mean(std::size_t first, std::size_t end) const;
  Ramp ramp(std::size_t first, std::size_t end, std::size_t leaves, std::size_t arrives) const;
  /// The best ramp that moving one end of `guess` at a time leads to. It takes linear time.
  Ramp best_ramp(std::size_t first, std::size_t end, Ramp guess) const;

 private:
  /// Of the values before each index, and of each of them times its index.
  std::vector<double> sums_{0};
  std::vector<double> moments_{0};
};

}  // namespace perfgate::stats
