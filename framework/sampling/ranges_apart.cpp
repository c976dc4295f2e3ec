#include "framework/sampling/ranges_apart.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/trace/each_range.hpp"
#include "framework/trace/tallied_ranges.hpp"
#include "framework/trace/test_cases.hpp"

namespace perfgate {
namespace {

/// Quoted if it could pass for a glob, or for another name once it is valid UTF-8.
Scope scope_named(const std::string& range) {
  const bool is_plain =
      range.find_first_of("*?") == std::string::npos && valid_utf8(range) == range;
  return {Scope::Kind::range, is_plain ? range : valid_utf8(fmt::format("{:?}", range))};
}

}  // namespace

std::vector<RangeApart> ranges_apart(const TraceView& window, std::span<const Budget> budgets) {
  const Trace& trace = *window.trace;
  std::map<NameId, std::set<std::string_view>> wanted;
  const std::set<NameId> tests =
      trace.captured.has(Activity::kernels) ? test_names(trace) : std::set<NameId>();
  for (const NameId test : tests) {
    wanted[test].insert("kernel_time");
  }
  std::map<NameId, TraceView> views;
  for (const Budget& budget : budgets) {
    if (budget.each && budget.scope.kind == Scope::Kind::range) {
      for (const Span* range : matching_ranges(trace, budget.scope.pattern)) {
        wanted[range->name].insert(budget.metric);
      }
      for (auto& [name, view] : select_each_tallied_range(window, budget.scope.pattern)) {
        wanted[name].insert(budget.metric);
        views[name] = std::move(view);
      }
    }
  }
  std::vector<const Span*> spans;
  for (const Span& range : ranges_of(trace)) {
    if (wanted.contains(range.name)) {
      spans.push_back(&range);
    }
  }
  std::vector<RangeApart> ranges;
  views.merge(select_each_range(window, spans, tests));
  for (auto& [id, view] : views) {
    // Idle is judged beside wall time, and kernels beside the graphs that may hide some.
    wanted[id].insert({"wall_time", "whole_graph_time", "gpu_busy_time"});
    ranges.push_back({scope_named(trace.names[id]), valid_utf8(trace.names[id]), std::move(view),
                      std::move(wanted[id]), tests.contains(id)});
  }
  return ranges;
}

void sample_apart(Sample& sample, std::span<const RangeApart> ranges) {
  for (const RangeApart& range : ranges) {
    Sample::Entry& entry = sample.subjects[subject_of(range.scope)];
    entry.facts[k_one_range] = range.name;
    if (range.is_test) {
      entry.facts[k_is_test] = "pytest";
    }
    for (const std::string_view name : range.metrics) {
      if (const Metric& metric = *find_metric(name); is_recorded(metric, *range.view.trace)) {
        entry.figures[std::string(name)] = figure_of(metric, range.view);
      }
    }
  }
}

}  // namespace perfgate
