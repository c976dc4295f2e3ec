#include "reporters/document/html/step_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "reporters/document/html/markup.hpp"

namespace perfgate::html {
namespace {

/// The plot's own coordinates. Its width is stretched to the page's.
constexpr double k_plot_width = 1000;
constexpr double k_plot_height = 200;
/// A stall of so many times the usual step would flatten the rest on a linear axis.
constexpr double k_widest_linear_ratio = 20;

/// One, two or five times a power of ten, that cuts `span` into at most `parts`; at least one.
double round_tick(double span, double parts) {
  const double least = std::max(span / parts, 1.0);
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) {
      return factor * power;
    }
  }
  return 10 * power;
}

class StepAxes {
 public:
  explicit StepAxes(const doc::StepPlot& plot) {
    double low = HUGE_VAL;
    for (const StepTimes* side : {plot.baseline.get(), plot.current.get()}) {
      if (side != nullptr) {
        steps_ = std::max(steps_, static_cast<double>(side->steps));
        low = std::min(low, std::max(std::ranges::min(side->median), 1.0));
        top_ = std::max(top_, 1.05 * std::ranges::max(side->longest));
      }
    }
    if (top_ > k_widest_linear_ratio * low) {
      foot_ = std::pow(10, std::floor(std::log10(low / 1.5)));
    }
  }

  bool is_logarithmic() const { return foot_ > 0; }
  double x(double steps) const { return k_plot_width * steps / steps_; }
  double y(double time) const {
    const double share = is_logarithmic()
                             ? std::log(std::max(time, foot_) / foot_) / std::log(top_ / foot_)
                             : time / top_;
    return k_plot_height * (1 - share);
  }

  std::string grid() const {
    std::string marks;
    const double rise = round_tick(top_, 5);
    for (int i = 0;; ++i) {
      const double time = is_logarithmic() ? foot_ * std::pow(10, i) : i * rise;
      if (time > top_) {
        break;
      }
      marks += fmt::format(
          "<line x2='100%' y1='{0:.1f}' y2='{0:.1f}'/>"
          "<text x='-6' y='{0:.1f}' dy='4' text-anchor='end'>{1}</text>",
          y(time), time == 0 ? "0" : format_value(time, Unit::nanoseconds));
    }
    const double run = round_tick(steps_, 8);
    for (int i = 1; i * run <= steps_; ++i) {
      marks += fmt::format("<text x='{:.2f}%' y='216' text-anchor='middle'>{}</text>",
                           100 * (i * run - 0.5) / steps_, format_value(i * run, Unit::count));
    }
    return marks + "<text x='-6' y='216' text-anchor='end'>step</text>";
  }

 private:
  double steps_ = 1;
  /// Zero if the axis is linear.
  double foot_ = 0;
  double top_ = 1;
};

/// A level for each point, joined into a line, or with the axis into an area.
std::string staircase(std::string_view look, const StepTimes& times,
                      const std::vector<double>& points, const StepAxes& axes) {
  const bool is_area = look.starts_with("area");
  std::string path = fmt::format("M0 {:.1f}", is_area ? k_plot_height : axes.y(points.front()));
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto end = static_cast<double>(std::min((i + 1) * times.stride, times.steps));
    fmt::format_to(std::back_inserter(path), "V{:.1f}H{:.1f}", axes.y(points[i]), axes.x(end));
  }
  return fmt::format("<path class='{}' d='{}{}'/>", look, path,
                     is_area ? fmt::format("V{}", k_plot_height) : "");
}

}  // namespace

std::string draw(const doc::StepPlot& plot) {
  const StepAxes axes(plot);
  std::string paths;
  std::string legend;
  const auto add = [&](const std::string& look, std::string_view side, const StepTimes* times) {
    if (times == nullptr) {
      return;
    }
    if (times->stride == 1) {
      legend += fmt::format("<li><i class='{}'></i>{}</li>", look, side);
    } else {
      paths += staircase(look + " longest", *times, times->longest, axes);
      legend += fmt::format(
          "<li><i class='{0}'></i>{1}: median of each {2} steps</li>"
          "<li><i class='{0} longest'></i>their longest</li>",
          look, side, format_value(static_cast<double>(times->stride), Unit::count));
    }
    paths += staircase(look, *times, times->median, axes);
  };
  add("area", "baseline", plot.baseline.get());
  add("line", "current", plot.current.get());
  return fmt::format(
      "<p>{}</p>\n<div class='steps'><svg role='img' aria-label='Step time'>{}"
      "<svg viewBox='0 0 {} {}' height='{}' preserveAspectRatio='none'>{}</svg></svg></div>\n"
      "<ul class='legend'>{}{}</ul>\n",
      escape(plot.description), axes.grid(), k_plot_width, k_plot_height, k_plot_height, paths,
      legend, axes.is_logarithmic() ? "<li>The time axis is logarithmic.</li>" : "");
}

}  // namespace perfgate::html
