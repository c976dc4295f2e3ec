#include "framework/sampling/software.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/trace/hook_notes.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_most_graph_breaks = 50;

/// From "NAME=VALUE". What was noted after `end` counts only if nothing was before.
Facts values_at(const std::vector<HookNote>& notes, Nanos end) {
  Facts facts;
  for (const auto& [mark, text] : notes) {
    const std::size_t equals = text.find('=');
    const std::string name = valid_utf8(text.substr(0, equals));
    if (equals != std::string_view::npos && (mark->time.start <= end || !facts.contains(name))) {
      facts[name] = valid_utf8(text.substr(equals + 1));
    }
  }
  return facts;
}

Facts graph_breaks(const std::vector<HookNote>& notes, Nanos end) {
  Facts facts{{software::k_compiled, "yes"}};
  for (const auto& [mark, text] : notes) {
    const auto [what, site, why] = parse_incident(text);
    const std::size_t function = std::min(site.rfind(" in "), site.size());
    if (mark->time.start <= end && facts.size() <= k_most_graph_breaks) {
      facts.emplace(fmt::format("{}{}: {}", site.substr(0, site.rfind(':', function)),
                                site.substr(function), what),
                    valid_utf8(text));
    }
  }
  return facts;
}

}  // namespace

void sample_software(Sample& sample, const TraceView& window) {
  const Trace& trace = *window.trace;
  const std::set<ProcessId> processes = working_processes(trace);
  const Nanos end = window.extent.hull().value_or(Interval{}).end;
  const auto keep = [&](const char* name, Facts facts) {
    if (!facts.empty()) {
      sample.subjects[{subjects::k_software, name}].facts = std::move(facts);
    }
  };
  keep(software::k_libraries, values_at(notes_on(trace, processes, wire::k_library), end));
  keep(software::k_settings, values_at(notes_on(trace, processes, "Setting "), end));
  const auto is_dynamos = [&](const Span& span) {
    return trace.names[span.name] == "torch.compile";
  };
  if (sample.subjects.contains({subjects::k_software, software::k_libraries}) &&
      std::ranges::any_of(spans_of(trace, SpanKind::compile), is_dynamos)) {
    keep(software::k_dynamo, graph_breaks(notes_on(trace, processes, "Break "), end));
  }
}

}  // namespace perfgate
