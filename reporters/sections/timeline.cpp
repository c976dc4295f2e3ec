#include <fmt/format.h>

#include <algorithm>

#include "reporters/sections/sections.hpp"

namespace perfgate::doc {
namespace {

std::string count_text(std::size_t count) {
  return format_value(static_cast<double>(count), Unit::count);
}

std::string timeline_caption(const Excerpt& excerpt) {
  std::string text =
      excerpt.steps == 0
          ? "The window of the last traced run"
          : fmt::format("Step {} of {} in the last traced run's window, of median length",
                        count_text(excerpt.step), count_text(excerpt.steps));
  text += fmt::format(": {}, {} event{}.", format_duration(excerpt.length),
                      count_text(excerpt.events), excerpt.events == 1 ? "" : "s");
  if (excerpt.grain > Nanos{}) {
    text += fmt::format(" To keep this file small, neighbours within {} are merged.",
                        format_duration(excerpt.grain));
  }
  if (excerpt.left_out > 0) {
    text += fmt::format(" Only {} rows are shown, which leaves out {} of the events.",
                        excerpt.lanes.size(), count_text(excerpt.left_out));
  }
  return text;
}

}  // namespace

Blocks timeline_section(const Topic& topic) {
  Timeline timeline;
  const auto add = [&](const char* title, const Illustration& side) {
    if (const auto& excerpt = side.excerpt ? side.excerpt : side.outline) {
      timeline.sides.push_back({title, timeline_caption(*excerpt), excerpt});
    }
  };
  add("Current", topic.workload.illustration);
  if (timeline.sides.empty()) {
    return {};
  }
  add("Baseline", topic.workload.baseline_illustration);
  std::ranges::reverse(timeline.sides);
  return {std::move(timeline)};
}

}  // namespace perfgate::doc
