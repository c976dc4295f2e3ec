#include "reporters/document/html/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "framework/base/text.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "reporters/document/html/markup.hpp"
#include "reporters/document/text.hpp"

namespace perfgate::html {
namespace {

/// The characters that a timeline's names share, and the most for one.
constexpr std::size_t k_name_room = 2'000'000;
constexpr std::size_t k_longest_name = 200;

std::string name_list(const Excerpt& excerpt) {
  std::vector<bool> is_kernel(excerpt.names.size());
  for (const Excerpt::Lane& lane : excerpt.lanes) {
    for (const Excerpt::Bar& bar : lane.bars) {
      if (bar.kind == Excerpt::Kind::kernel) {
        is_kernel.at(bar.name) = true;
      }
    }
  }
  std::string list;
  for (std::size_t i = 0; i < excerpt.names.size(); ++i) {
    const std::string& name = excerpt.names[i];
    const std::size_t width = std::min(k_longest_name, k_name_room / excerpt.names.size());
    list +=
        fmt::format("<li>{}</li>",
                    escape(ellipsize(one_line(is_kernel[i] ? readable_name(name) : name), width)));
  }
  return list;
}

/// Five numbers a bar: the gap before it, its duration, name, kind and number of events.
std::string lane_list(const Excerpt& excerpt) {
  std::string list;
  for (const Excerpt::Lane& lane : excerpt.lanes) {
    std::string numbers;
    Nanos end{};
    for (const Excerpt::Bar& bar : lane.bars) {
      fmt::format_to(std::back_inserter(numbers), "{} {} {} {} {} ", (bar.time.start - end).count(),
                     bar.time.duration().count(), bar.name, static_cast<int>(bar.kind), bar.events);
      end = bar.time.end;
    }
    list += fmt::format("<li data-bars='{}'>{}</li>\n", trim(numbers), escape(lane.title));
  }
  return list;
}

std::string kind_legend() {
  std::string legend;
  for (std::size_t kind = 0; kind < k_excerpt_kind_phrases.all.size(); ++kind) {
    legend += fmt::format("<li><i class='k{}'></i>{}</li>", kind, k_excerpt_kind_phrases.all[kind]);
  }
  return legend;
}

}  // namespace

std::string draw(const doc::Timeline& timeline, std::size_t& room) {
  std::string captions;
  std::string sides;
  for (const auto& [title, caption, excerpt] : timeline.sides) {
    const std::string label = timeline.sides.size() > 1 ? escape(title) : "";
    captions += fmt::format("<p class='caption'>{}{}</p>\n",
                            label.empty() ? "" : "<b>" + label + ":</b> ", escape(caption));
    sides += fmt::format(
        "<div title='{}' data-length='{}'><ol class='names'>{}</ol><ol class='lanes'>{}</ol></div>",
        label, excerpt->length.count(), name_list(*excerpt), lane_list(*excerpt));
  }
  std::string markup = fmt::format(
      R"(<div class='timeline'>
{}<noscript><p>The timeline needs JavaScript.</p></noscript>
<p class='tools'><button data-key='+'>Zoom in</button> <button data-key='-'>Zoom out</button>
<button data-key='0'>Show all</button> <span class='view faint'></span></p>
<canvas tabindex='0' role='application' aria-label='Timeline'></canvas>
<p class='detail' role='status'></p>
<ul class='legend'>{}</ul>
<p class='faint'>Drag to move, and Ctrl+wheel or double-click to zoom. Keys: + and - zoom, A and D
move, arrows pick an event, Enter zooms to it, 0 shows all.</p>
<template>{}</template>
</div>
)",
      captions, kind_legend(), sides);
  if (markup.size() > room) {
    return "<p class='faint'>Left out to keep this file small. Run this workload alone to see it."
           "</p>\n";
  }
  room -= markup.size();
  return markup;
}

}  // namespace perfgate::html
