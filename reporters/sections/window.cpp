#include <fmt/format.h>

#include "framework/base/text.hpp"
#include "framework/base/units.hpp"
#include "reporters/sections/sections.hpp"

namespace perfgate::doc {
namespace {

std::string steps_text(const WindowInfo& window) {
  if (!window.steps) {
    return window.spec == "all" ? "the whole run, with no steps that could be trusted" : "no steps";
  }
  std::string text = counted(*window.steps, "step");
  if (window.marker) {
    text += " from " + to_string(*window.marker);
  }
  if (window.warm_up_steps > 0) {
    text += fmt::format(", with {} more left out as warm-up", window.warm_up_steps);
  }
  if (window.baseline_steps) {
    text += fmt::format(". The baseline has {}, and is scaled to compare per step",
                        *window.baseline_steps);
  }
  return text;
}

}  // namespace

Blocks window_section(const Topic& topic) {
  const std::optional<WindowInfo>& window = topic.workload.window;
  // Benchmark results have no times of their own.
  if (!window || !window->wall_time) {
    return {};
  }
  return {List{
      {{"window", code(window->spec) +
                      fmt::format(", {}: {}.", format_value(*window->wall_time, Unit::nanoseconds),
                                  steps_text(*window))}}}};
}

}  // namespace perfgate::doc
