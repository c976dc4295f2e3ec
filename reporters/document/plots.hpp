#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "framework/base/units.hpp"
#include "framework/model/illustration.hpp"

/// What can be drawn, as data. Only HTML draws it.
namespace perfgate::doc {

/// Each side's samples and typical value on one axis with the limits; nothing without samples.
struct DotPlot {
  /// For a reader who cannot see it.
  std::string description;
  Unit unit = Unit::number;
  std::vector<double> baseline_samples;
  std::vector<double> current_samples;
  std::optional<double> baseline;
  std::optional<double> current;
  std::vector<double> limits;
};

/// A bar for each side, divided into parts; nothing if both are of no length.
struct BarPlot {
  struct Part {
    std::string name;
    /// Which of the page's eight.
    int colour = 0;
    double baseline = 0;
    double current = 0;
  };

  Unit unit = Unit::number;
  std::vector<Part> parts;
};

/// Events that the reader can zoom into.
struct Timeline {
  std::string caption;
  std::shared_ptr<const Excerpt> excerpt;
};

}  // namespace perfgate::doc
