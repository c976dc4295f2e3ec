#include "tests/framework/pipeline/noise_model.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "framework/base/text.hpp"
#include "framework/stats/summary.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {
namespace {

/// Logarithms of a column's values, by workload and machine.
using Measurements = std::map<std::string, std::map<std::string, std::vector<double>>>;

Measurements read_column(const std::string& column) {
  const std::string text = read_file(source_file("tests/fixtures/noise.csv"));
  const auto lines = split(trim(text), '\n');
  const auto header = split(lines.front(), ',');
  const auto index = std::ranges::find(header, column) - header.begin();
  Measurements found;
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const auto cells = split(line, ',');
    found[std::string(cells.at(0))][std::string(cells.at(1))].push_back(
        std::log(std::stod(std::string(cells.at(index)))));
  }
  return found;
}

/// By one-way analysis of variance, since the means of a few runs would differ even on equal
/// machines.
double spread_between(const Measurements::mapped_type& machines, double noise) {
  std::vector<double> all;
  for (const auto& [machine, values] : machines) {
    all.insert(all.end(), values.begin(), values.end());
  }
  const auto total = static_cast<double>(all.size());
  double excess = -noise * noise * static_cast<double>(machines.size() - 1);
  double weight = total;
  for (const auto& [machine, values] : machines) {
    const auto runs = static_cast<double>(values.size());
    excess += runs * std::pow(*stats::mean(values) - *stats::mean(all), 2);
    weight -= runs * runs / total;
  }
  return machines.size() > 1 && excess > 0 ? std::sqrt(excess / weight) : 0;
}

}  // namespace

std::vector<NoiseModel> NoiseModel::measured(const std::string& column) {
  std::vector<NoiseModel> models;
  for (const auto& [workload, machines] : read_column(column)) {
    NoiseModel model(0);
    for (const auto& [machine, values] : machines) {
      // Residuals from their own mean are smaller than the noise by this much.
      const auto runs = static_cast<double>(values.size());
      for (const double value : values) {
        model.residuals_.push_back((value - *stats::mean(values)) * std::sqrt(runs / (runs - 1)));
      }
    }
    model.deviation_ = *stats::standard_deviation(model.residuals_);
    model.between_machines_ = spread_between(machines, model.deviation_);
    models.push_back(model);
  }
  return models;
}

double NoiseModel::draw(std::mt19937& random) const {
  if (residuals_.empty()) {
    return deviation_ * draw_normal(random);
  }
  const double measured = residuals_[random() % residuals_.size()];
  return measured + 0.2 * deviation_ * draw_normal(random);
}

double draw_uniform(std::mt19937& random) {
  return (static_cast<double>(random()) + 0.5) / (static_cast<double>(std::mt19937::max()) + 1);
}

double draw_normal(std::mt19937& random) {
  const double radius = std::sqrt(-2 * std::log(draw_uniform(random)));
  return radius * std::cos(2 * std::numbers::pi * draw_uniform(random));
}

}  // namespace perfgate::test
