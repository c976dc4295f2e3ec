#pragma once

#include <random>
#include <string>
#include <vector>

namespace perfgate::test {

/// How one time varies between processes, as logarithms of its ratio to the usual.
class NoiseModel {
 public:
  /// Normal noise.
  explicit NoiseModel(double deviation) : deviation_(deviation) {}

  /// The measured noise of a column of tests/fixtures/noise.csv, a model for each workload there.
  static std::vector<NoiseModel> measured(const std::string& column);

  /// One run's noise: a measured one, blurred so that no two are equal.
  double draw(std::mt19937& random) const;

  double deviation() const { return deviation_; }
  /// The deviation of the mean from one machine to the next.
  double between_machines() const { return between_machines_; }

 private:
  double deviation_;
  double between_machines_ = 0;
  std::vector<double> residuals_;
};

/// Unlike the standard library's distributions, these give the same numbers everywhere.
double draw_uniform(std::mt19937& random);
double draw_normal(std::mt19937& random);

}  // namespace perfgate::test
