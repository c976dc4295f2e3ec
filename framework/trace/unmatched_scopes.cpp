#include "framework/trace/unmatched_scopes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "framework/base/text.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/trace/steps.hpp"

namespace perfgate {
namespace {

constexpr const char* k_record_ranges =
    "the trace was recorded without ranges; record them too, as with '--trace cuda,nvtx'";

bool lacks_ranges(const Trace& trace) {
  return ranges_of(trace).empty() && !trace.captured.has(Activity::ranges) &&
         !trace.captured.has(Activity::counters);
}

std::string hint_from(std::string_view pattern, const std::set<std::string>& names) {
  constexpr std::size_t most_listed = 12;
  std::vector<std::string_view> choices(names.begin(), names.end());
  if (near_miss(pattern, choices) || names.size() <= most_listed) {
    return suggest(pattern, choices);
  }
  choices.resize(most_listed);
  return suggest(pattern, choices) + ", ...";
}

std::string range_hint(const Trace& trace, std::string_view pattern) {
  std::set<std::string> names;
  for (const Span& range : ranges_of(trace)) {
    names.insert(trace.names[range.name]);
  }
  for (const Tallies::Range& range : trace.tallies.ranges | std::views::drop(1)) {
    names.insert(trace.names[range.name]);
  }
  if (names.empty() && trace.captured.has(Activity::tallies)) {
    return "this summary does not say which ranges its kernels were launched in";
  }
  if (names.empty()) {
    return lacks_ranges(trace) ? k_record_ranges : "the workload opened no NVTX range";
  }
  const auto matches = [&](const std::string& name) { return glob_match(pattern, name); };
  return std::ranges::any_of(names, matches) ? "it opens only outside the window"
                                             : hint_from(pattern, names);
}

std::string kernel_hint(const TraceView& window, std::string_view pattern) {
  std::set<NameId> ids;
  for (const auto& [id, total] : window.kernel_totals()) {
    ids.insert(id);
  }
  for (const CountedLaunch* launch : window.launches) {
    ids.insert(launch->kernel);
  }
  for (const KernelCounter* counter : window.counters) {
    ids.insert(counter->kernel);
  }
  std::set<std::string> names;
  for (const NameId id : ids) {
    names.insert(bare_name(window.trace->names[id]));
  }
  return names.empty() ? "the window has no kernels" : hint_from(pattern, names);
}

Problem too_few_steps(const Trace& trace, const Window& window) {
  if (trace.captured.has(Activity::tallies)) {
    return {"the window 'steps' never opened: a summary has no timeline", "use the window \"all\""};
  }
  const std::size_t steps = most_steps(find_steps(trace, window.marker).times);
  if (steps == 0) {
    return {window.marker ? "the window 'steps' never opened: other runs have steps from " +
                                to_string(*window.marker) + ", and this one has none"
                          : "the window 'steps' never opened: no steps could be trusted",
            lacks_ranges(trace) ? k_record_ranges
                                : "steps take an optimizer that steps twice, or an XLA program, a "
                                  "range or a sequence of launches that repeats through half of "
                                  "the work; else use the window \"all\" or \"nvtx:GLOB\""};
  }
  return {fmt::format("the window 'steps' never opened: the run has {} and skips the first {}",
                      counted(steps, "step"), window.skip_steps),
          fmt::format("run more steps, or set skip_steps or --skip-steps below {}", steps)};
}

}  // namespace

Problem unopened_window(const Trace& trace, const Window& window) {
  if (window.kind == Window::Kind::steps) {
    return too_few_steps(trace, window);
  }
  return {fmt::format("the window '{}' never opened", to_string(window)),
          window.kind == Window::Kind::profiler
              ? "call cudaProfilerStart() where the measured part begins"
              : range_hint(trace, window.pattern)};
}

Problem unmatched_scope(const TraceView& window, const Scope& scope) {
  const bool is_range = scope.kind == Scope::Kind::range;
  return {
      fmt::format("no {} in the window matches '{}'", is_range ? "range" : "kernel", scope.pattern),
      is_range ? range_hint(*window.trace, scope.pattern) : kernel_hint(window, scope.pattern)};
}

}  // namespace perfgate
