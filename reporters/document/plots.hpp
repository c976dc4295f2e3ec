#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "framework/base/units.hpp"
#include "framework/model/illustration.hpp"
#include "framework/model/site.hpp"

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

/// Each side's steps in order, on one pair of axes. Either side may be null.
struct StepPlot {
  /// For a reader who cannot see it.
  std::string description;
  std::shared_ptr<const StepTimes> baseline;
  std::shared_ptr<const StepTimes> current;
};

/// A figure through a line of commits, with its levels and limits; nothing without points. Each `x`
/// is a commit's place in that line.
struct TrendPlot {
  struct Point {
    double x = 0;
    double value = 0;
    /// What it stands for, and where it leads. Either may be empty.
    std::string label;
    std::string link;
  };
  struct Change {
    /// Its `x` is where the new level starts, and its `value` that level.
    Point point;
    std::string size;
    bool is_worse = false;
  };

  /// For a reader who cannot see it.
  std::string description;
  Unit unit = Unit::number;
  /// In order of `x`. Too many to tell apart are drawn as a band.
  std::vector<Point> points;
  /// The corners of the line of levels.
  std::vector<Point> levels;
  std::vector<Change> changes;
  /// Captions of the horizontal axis.
  std::vector<Point> ticks;
  std::optional<double> baseline;
  std::vector<double> limits;

  static constexpr std::size_t k_most_dots = 200;
};

/// The stacks of both sides in one tree, which shows where time came and went; nothing if it is
/// empty.
struct FlameGraph {
  std::string title;
  std::vector<StackNode> nodes;
};

/// Events that the reader can zoom into. Its sides stand above each other, on one scale.
struct Timeline {
  struct Side {
    std::string title;
    std::string caption;
    std::shared_ptr<const Excerpt> excerpt;
  };

  std::vector<Side> sides;
};

}  // namespace perfgate::doc
