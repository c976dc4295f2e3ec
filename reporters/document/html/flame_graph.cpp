#include "reporters/document/html/flame_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reporters/document/html/markup.hpp"

namespace perfgate::html {
namespace {

/// A box shows its change if that is this much of the whole graph.
constexpr double k_least_labelled_change = 0.01;

std::string figures_of(const StackNode& node) {
  const double added = node.current - node.baseline;
  return fmt::format("{} \u2192 {}, {}{}", format_value(node.baseline, Unit::nanoseconds),
                     format_value(node.current, Unit::nanoseconds),
                     format_difference(added, Unit::nanoseconds),
                     node.baseline > 0 ? " (" + format_relative(added / node.baseline) + ")" : "");
}

/// `level` counts from 1, at the box that holds all others.
std::string box_of(const StackNode& node, int level, double whole) {
  const double added = node.current - node.baseline;
  const bool changed = node.in_diff.value_or(false);
  const std::string function = node.file.empty() ? "" : node.function;
  // Its folders would take the room of what tells boxes apart.
  SourceLine brief = node;
  brief.file.erase(0, brief.file.rfind('/') + 1);
  const std::string about =
      fmt::format("{}{}{}: {}", place_of(node), function.empty() ? "" : " in " + function,
                  changed ? ", changed here" : "", figures_of(node));
  return fmt::format(
      "<div role='treeitem' aria-level='{}' data-baseline='{}' "
      "data-current='{}'{}{}{}>{}{}</div>\n",
      level, node.baseline, node.current, attribute("class", changed ? "changed" : ""),
      attribute("aria-label", about), attribute("data-text", node.text),
      std::abs(added) >= k_least_labelled_change * whole
          ? element("b", format_difference(added, Unit::nanoseconds)) + " "
          : "",
      escape(place_of(brief) + (function.empty() ? "" : " " + function)));
}

}  // namespace

std::string draw(const doc::FlameGraph& graph) {
  StackNode all;
  all.function = "all";
  for (const StackNode& node : graph.nodes) {
    all.baseline += node.depth == 0 ? node.baseline : 0;
    all.current += node.depth == 0 ? node.current : 0;
  }
  const double whole = std::max(all.baseline, all.current);
  if (whole <= 0) {
    return "";
  }
  std::string boxes = box_of(all, 1, whole);
  for (const StackNode& node : graph.nodes) {
    boxes += box_of(node, node.depth + 2, whole);
  }
  return fmt::format(R"(<div class='flame'>
<p class='tools'><b>{0}.</b> Widths:
<button data-side='current' aria-pressed='true'>Current</button>
<button data-side='baseline' aria-pressed='false'>Baseline</button></p>
<noscript><p>The flame graph needs JavaScript.</p></noscript>
<div role='tree' aria-label='{0}' hidden>
{1}</div>
<p class='picked'><span></span> <code></code></p>
<ul class='legend'><li><i class='more'></i>the part that was added</li>
<li><i class='less'></i>the part that was saved</li><li><i class='changed'></i>line changed here</li>
<li class='faint'>Click or Enter zooms, arrows move, Escape shows all.</li></ul>
</div>
)",
                     escape(graph.title), boxes);
}

}  // namespace perfgate::html
