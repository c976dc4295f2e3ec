#include "reporters/document/html/trend_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "reporters/document/html/markup.hpp"

namespace perfgate::html {
namespace {

using TrendPoint = doc::TrendPlot::Point;

/// In pixels. Horizontal places are in percent, so that the plot fills the page.
constexpr double k_trend_height = 150;
/// Labels of changes that are closer, in percent, would overlap.
constexpr double k_label_room = 7;

class TrendAxes {
 public:
  explicit TrendAxes(const doc::TrendPlot& plot)
      : first_(plot.points.front().x), last_(plot.points.back().x) {
    for (const TrendPoint& corner : plot.levels) {
      include(corner.value);
    }
    // A bad night, or a limit that is far away, must not flatten the rest.
    std::vector<double> values(plot.points.size());
    std::ranges::transform(plot.points, values.begin(), &TrendPoint::value);
    std::ranges::sort(values);
    include(values[values.size() / 10]);
    include(values[values.size() - 1 - values.size() / 10]);
    include(plot.points.back().value);
    const double size = std::max(std::abs(low_), std::abs(high_));
    const auto include_if_near = [this, low = low_, high = high_](double value, double reach) {
      if (value >= low - reach && value <= high + reach) {
        include(value);
      }
    };
    const double span = high_ - low_;
    for (const double value : values) {
      include_if_near(value, span);
    }
    for (const double line : plot.limits) {
      include_if_near(line, 3 * span + 0.15 * size);
    }
    include_if_near(plot.baseline.value_or(low_), 3 * span + 0.15 * size);
    const double margin = std::max({0.08 * (high_ - low_), 0.004 * size, size > 0 ? 0.0 : 1.0});
    low_ = low_ >= 0 ? std::max(low_ - margin, 0.0) : low_ - margin;
    high_ += margin;
  }

  bool shows(double value) const { return value >= low_ && value <= high_; }
  double x(double place) const {
    return last_ > first_ ? 100 * (place - first_) / (last_ - first_) : 50;
  }
  double y(double value) const {
    return k_trend_height * std::clamp((high_ - value) / (high_ - low_), 0.0, 1.0);
  }

  std::string grid(Unit unit) const {
    const double power = std::pow(10, std::floor(std::log10((high_ - low_) / 2)));
    const double multiple = (high_ - low_) / power;
    const double rise = power * (multiple > 10 ? 5 : std::ceil(multiple / 5));
    std::string marks;
    std::string former;
    for (int i = 0; i < 6; ++i) {
      const double value = (std::ceil(low_ / rise) + i) * rise;
      const std::string label = format_value(value, unit);
      if (shows(value) && label != std::exchange(former, label) &&
          (unit != Unit::count || value == std::round(value))) {
        marks += fmt::format(
            "<line x2='100%' y1='{0:.1f}' y2='{0:.1f}'/><text x='-10' y='{0:.1f}' dy='4' "
            "text-anchor='end'>{1}</text>",
            y(value), escape(label));
      }
    }
    return marks;
  }

 private:
  void include(double value) {
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
  }

  double first_;
  double last_;
  double low_ = HUGE_VAL;
  double high_ = -HUGE_VAL;
};

/// `markup` with the point's label as its tip, as a link if the point has one.
std::string tipped(const TrendPoint& point, const std::string& markup,
                   std::string_view attributes) {
  const bool is_link = point.link.starts_with("https://") || point.link.starts_with("http://");
  return element(is_link ? "a" : "g", element("title", escape(point.label)) + markup,
                 std::string(attributes) + attribute("href", is_link ? point.link : ""));
}

std::string dots_of(const doc::TrendPlot& plot, const TrendAxes& axes) {
  std::string dots;
  for (const TrendPoint& point : plot.points) {
    // The tables have the links that a keyboard needs.
    dots +=
        tipped(point,
               fmt::format("<circle cx='{:.2f}%' cy='{:.1f}' r='3'{}/>", axes.x(point.x),
                           axes.y(point.value), axes.shows(point.value) ? "" : " class='beyond'"),
               " tabindex='-1'");
  }
  return dots;
}

/// From the lowest to the highest tenth of each few points.
std::string band_of(std::span<const TrendPoint> points, const TrendAxes& axes) {
  const std::size_t stride = std::max<std::size_t>(points.size() / doc::TrendPlot::k_most_dots, 3);
  std::string path;
  while (!points.empty()) {
    const auto some = points.first(std::min(stride, points.size()));
    points = points.subspan(some.size());
    std::vector<double> values(some.size());
    std::ranges::transform(some, values.begin(), &TrendPoint::value);
    std::ranges::sort(values);
    const std::size_t tenth = values.size() / 10;
    path += fmt::format("M{:.2f} {:.0f}H{:.2f}V{:.0f}H{:.2f}z", axes.x(some.front().x),
                        axes.y(values[tenth]) + 1,
                        axes.x((points.empty() ? some.back() : points.front()).x),
                        axes.y(values[values.size() - 1 - tenth]) - 1, axes.x(some.front().x));
  }
  return fmt::format("<path class='band' d='{}'/>", path);
}

std::string line_of_levels(const doc::TrendPlot& plot, const TrendAxes& axes) {
  std::string corners;
  for (const TrendPoint& corner : plot.levels) {
    corners += fmt::format("{:.2f},{:.1f} ", axes.x(corner.x), axes.y(corner.value));
  }
  return fmt::format("<polyline class='level' points='{}'/>", corners);
}

/// The newest are labelled first, where there is not room for all.
std::string marks_of_changes(const doc::TrendPlot& plot, const TrendAxes& axes) {
  std::string marks;
  double labelled = HUGE_VAL;
  for (const doc::TrendPlot::Change& change : std::views::reverse(plot.changes)) {
    const double x = axes.x(change.point.x);
    std::string mark =
        fmt::format("<line x1='{0:.2f}%' x2='{0:.2f}%' y1='-4' y2='{1}'/>", x, k_trend_height);
    if (labelled - x >= k_label_room) {
      mark += fmt::format("<text x='{:.2f}%' y='-8' text-anchor='middle'>{}</text>", x,
                          escape(change.size));
      labelled = x;
    }
    marks += tipped(change.point, mark,
                    change.is_worse ? " class='change bad'" : " class='change good'");
  }
  return marks;
}

}  // namespace

std::string draw(const doc::TrendPlot& plot) {
  if (plot.points.empty()) {
    return "";
  }
  const TrendAxes axes(plot);
  const bool has_dots = plot.points.size() <= doc::TrendPlot::k_most_dots;
  std::string marks = axes.grid(plot.unit);
  std::string legend =
      fmt::format("<li><i class='current'></i>{}</li><li><i class='level'></i>level</li>",
                  has_dots ? "a run" : "the usual range of runs");
  const auto rule = [&](const char* look, const char* name, double value) {
    if (axes.shows(value)) {
      marks += fmt::format("<line class='{0}' x2='100%' y1='{1:.1f}' y2='{1:.1f}'/>", look,
                           axes.y(value));
    }
    legend += fmt::format("<li><i class='{}'></i>{} {}{}</li>", look, name,
                          escape(format_value(value, plot.unit)),
                          axes.shows(value) ? "" : ", out of sight");
  };
  if (plot.baseline) {
    rule("anchor", "baseline", *plot.baseline);
  }
  for (const double limit : plot.limits) {
    rule("ceiling", "limit", limit);
  }
  for (const TrendPoint& tick : plot.ticks) {
    const char* const inner = &tick == &plot.ticks.back() ? "end" : "middle";
    marks += fmt::format("<text x='{:.2f}%' y='{}' text-anchor='{}'>{}</text>", axes.x(tick.x),
                         k_trend_height + 18, &tick == &plot.ticks.front() ? "start" : inner,
                         escape(tick.label));
  }
  return fmt::format(
      "<div class='trend'><svg role='group' aria-label='{0}'>{1}"
      "<svg viewBox='0 0 100 {2}' height='{2}' "
      "preserveAspectRatio='none'>{3}{4}</svg>{5}{6}</svg></div>\n"
      "<ul class='legend'>{7}</ul>\n",
      escape(plot.description), marks, k_trend_height, has_dots ? "" : band_of(plot.points, axes),
      line_of_levels(plot, axes), marks_of_changes(plot, axes), has_dots ? dots_of(plot, axes) : "",
      legend);
}

std::string draw_sparkline(std::span<const float> heights) {
  constexpr double width = 116;
  constexpr double height = 16;
  std::string corners;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const double x = heights.size() > 1
                         ? width * static_cast<double>(i) / static_cast<double>(heights.size() - 1)
                         : width;
    corners += fmt::format("{:.0f},{:.0f} ", x, height * (1 - heights[i]));
  }
  return fmt::format(
      "<svg class='spark' viewBox='-2 -3 122 22' aria-hidden='true'><polyline points='{}'/>"
      "<circle cx='{}' cy='{:.0f}' r='2.5'/></svg>",
      corners, width, height * (1 - heights.back()));
}

}  // namespace perfgate::html
