#include "reporters/document/html/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reporters/document/html/markup.hpp"

namespace perfgate::html {
namespace {

struct Axis {
  static constexpr double k_left = 8;
  static constexpr double k_width = 244;

  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void include(const std::vector<double>& values) {
    for (const double value : values) {
      if (std::isfinite(value)) {
        low = std::min(low, value);
        high = std::max(high, value);
      }
    }
  }

  double x(double value) const {
    const double share = high > low ? (value - low) / (high - low) : 0.5;
    return k_left + k_width * (std::isnan(share) ? 0 : std::clamp(share, 0.0, 1.0));
  }
};

std::string sample_row(std::string_view side, int y, const std::vector<double>& samples,
                       std::optional<double> typical, const Axis& axis, Unit unit) {
  std::string marks;
  for (const double sample : samples) {
    marks += fmt::format("<circle cx='{:.1f}' cy='{}' r='3.5'><title>{} {}</title></circle>",
                         axis.x(sample), y, side, escape(format_value(sample, unit)));
  }
  if (typical) {
    marks += fmt::format("<path d='M{:.1f} {}v14'/>", axis.x(*typical), y - 7);
  }
  return fmt::format("<g class='{}'>{}</g>", side, marks);
}

std::string axis_labels(const Axis& axis, Unit unit) {
  const std::string low = escape(format_value(axis.low, unit));
  if (axis.low == axis.high) {
    return fmt::format("<text x='130' y='47' text-anchor='middle'>{}</text>", low);
  }
  return fmt::format("<text x='4' y='47'>{}</text><text x='256' y='47' text-anchor='end'>{}</text>",
                     low, escape(format_value(axis.high, unit)));
}

using Side = double doc::BarPlot::Part::*;

double total_of(const doc::BarPlot& plot, Side side) {
  double total = 0;
  for (const doc::BarPlot::Part& part : plot.parts) {
    total += part.*side;
  }
  return total;
}

std::string bar_of(std::string_view title, const doc::BarPlot& plot, Side side, double full) {
  std::string parts;
  double sum = 0;
  for (const doc::BarPlot::Part& part : plot.parts) {
    parts += fmt::format(
        "<rect class='c{}' x='{:.2f}%' width='{:.2f}%' height='20'><title>{}</title></rect>",
        part.colour, 100 * sum / full, 100 * std::max(part.*side, 0.0) / full, escape(part.name));
    sum += part.*side;
  }
  return fmt::format("<span>{}</span><svg height='20' aria-hidden='true'>{}</svg><span>{}</span>",
                     title, parts, format_value(sum, plot.unit));
}

}  // namespace

std::string draw(const doc::DotPlot& plot) {
  Axis axis;
  axis.include(plot.baseline_samples);
  axis.include(plot.current_samples);
  if (axis.low > axis.high) {
    return "";
  }
  axis.include(plot.limits);
  std::string marks = "<path class='axis' d='M4 35h252'/>" + axis_labels(axis, plot.unit);
  for (const double limit : plot.limits) {
    marks += fmt::format("<path class='limit' d='M{:.1f} 0v35'><title>limit {}</title></path>",
                         axis.x(limit), escape(format_value(limit, plot.unit)));
  }
  return fmt::format(
      "<svg class='samples' width='260' height='50' role='img' aria-label='{}'>{}{}{}</svg>",
      escape(plot.description), marks,
      sample_row("baseline", 9, plot.baseline_samples, plot.baseline, axis, plot.unit),
      sample_row("current", 25, plot.current_samples, plot.current, axis, plot.unit));
}

std::string draw(const doc::BarPlot& plot) {
  using Part = doc::BarPlot::Part;
  const double full = std::max(total_of(plot, &Part::baseline), total_of(plot, &Part::current));
  if (full <= 0) {
    return "";
  }
  std::string legend;
  for (const Part& part : plot.parts) {
    legend += fmt::format("<li><i class='c{}'></i>{} <span class='faint'>{} \u2192 {}</span></li>",
                          part.colour, escape(part.name), format_value(part.baseline, plot.unit),
                          format_value(part.current, plot.unit));
  }
  return fmt::format("<div class='bars'>{}{}</div>\n<ul class='legend'>{}</ul>\n",
                     bar_of("Baseline", plot, &Part::baseline, full),
                     bar_of("Current", plot, &Part::current, full), legend);
}

}  // namespace perfgate::html
