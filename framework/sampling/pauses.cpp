#include "framework/sampling/pauses.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/trace/hook_notes.hpp"
#include "framework/trace/timeline.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate {
namespace {

struct PauseKind {
  SpanKind kind;
  const char* name;
  /// Of the hook's marks.
  std::string_view topic;
};

constexpr auto k_pause_kinds = std::to_array<PauseKind>({
    {SpanKind::compile, pauses::k_compile, "Compile "},
    {SpanKind::autotune, pauses::k_autotune, "Autotune "},
    {SpanKind::file_io, pauses::k_file_io, "File "},
    {SpanKind::garbage_collection, pauses::k_collection, wire::k_collected},
});

struct Paused {
  Nanos time{};
  std::set<const Span*> spans;
};

bool stops_the_program(const Trace& trace, const Span& span) {
  if (span.kind != SpanKind::file_io) {
    return std::ranges::count(k_pause_kinds, span.kind, &PauseKind::kind) > 0;
  }
  // Files are often left to other threads, so that they stop nothing.
  const auto launchers = trace.work.launchers.find(span.process);
  return span.thread == span.process ||
         (launchers != trace.work.launchers.end() && launchers->second.contains(span.thread));
}

std::map<SpanKind, std::map<ProcessId, Paused>> find_pauses(const TraceView& window,
                                                            const std::set<ProcessId>& processes) {
  using Outermost = Timeline<const Span*>;
  std::map<ProcessId, std::vector<Outermost::Entry>> entries;
  for (const Span& span : window.trace->spans) {
    if (stops_the_program(*window.trace, span) && processes.contains(span.process)) {
      entries[span.process].push_back({span.time, -span.time.start.count(), &span});
    }
  }
  std::map<SpanKind, std::map<ProcessId, Paused>> found;
  for (auto& [process, own] : entries) {
    const Outermost timeline(std::move(own), nullptr);
    for (const Interval& open : window.extent.parts()) {
      timeline.cover(open, [&](const Interval& part, const Span* span) {
        if (span != nullptr) {
          Paused& paused = found[span->kind][span->process];
          paused.time += part.duration();
          paused.spans.insert(span);
        }
      });
    }
  }
  return found;
}

Paused joined(const std::map<ProcessId, Paused>& by_process, bool are_summed) {
  Paused all;
  for (const auto& [process, paused] : by_process) {
    if (are_summed) {
      all.time += paused.time;
      all.spans.insert(paused.spans.begin(), paused.spans.end());
    } else if (paused.time > all.time) {
      all = paused;
    }
  }
  return all;
}

/// Of those with a reason if there are any, since the others are mostly first times.
Facts commonest_incident(const std::vector<HookNote>& notes) {
  std::map<std::string, std::pair<int, int>> weights;
  std::map<std::string, Incident> latest;
  for (const HookNote& note : notes) {
    const Incident incident = parse_incident(note.text);
    auto& [explained, all] = weights[incident.what];
    explained += incident.why.empty() ? 0 : 1;
    ++all;
    if (explained == 0 || !incident.why.empty()) {
      latest[incident.what] = incident;
    }
  }
  const auto most =
      std::ranges::max_element(weights, {}, [](const auto& one) { return one.second; });
  if (most == weights.end()) {
    return {};
  }
  const Incident& incident = latest[most->first];
  return {{"what", incident.what}, {"site", incident.site}, {"why", incident.why}};
}

void sample_collections(Sample& sample, const Subject& subject, const Trace& trace,
                        const Paused& paused, const std::vector<HookNote>& notes) {
  const auto named = [&](std::string_view name) {
    return static_cast<double>(std::ranges::count_if(
        paused.spans, [&](const Span* span) { return trace.names[span->name] == name; }));
  };
  double freed = 0;
  for (const HookNote& note : notes) {
    freed += static_cast<double>(parse_digits<std::uint64_t>(note.text).value_or(0));
  }
  const double asked = named(wire::k_asked_collection);
  sample.add(subject, k_count, static_cast<double>(paused.spans.size()));
  sample.add({subjects::k_pause, pauses::k_asked}, k_count, asked);
  sample.add({subjects::k_pause, pauses::k_full}, k_count, asked + named(wire::k_full_collection));
  sample.add({subjects::k_pause, pauses::k_freed}, k_count, freed);
}

}  // namespace

void sample_pauses(Sample& sample, const TraceView& window) {
  const Trace& trace = *window.trace;
  if (!trace.captured.has(Activity::ranges)) {
    return;
  }
  const std::set<ProcessId> processes = working_processes(trace);
  const bool is_hooked = !notes_on(trace, processes, wire::k_collector_watched).empty();
  auto found = find_pauses(window, processes);
  for (const auto& [kind, name, topic] : k_pause_kinds) {
    // Compilers have ranges of their own, and the rest is known only from the hook.
    if (!is_hooked && kind != SpanKind::compile) {
      continue;
    }
    const Paused paused = joined(found[kind], !trace.work.launchers.empty());
    std::set<ProcessId> pausing;
    for (const Span* span : paused.spans) {
      pausing.insert(span->process);
    }
    std::vector<HookNote> notes = notes_on(trace, pausing, topic);
    std::erase_if(notes,
                  [&](const HookNote& note) { return !window.extent.find(note.mark->time.start); });

    const Subject subject{subjects::k_pause, name};
    sample.add(subject, k_time, static_cast<double>(paused.time.count()));
    if (kind == SpanKind::garbage_collection) {
      sample_collections(sample, subject, trace, paused, notes);
    } else {
      // The hook has one mark for a compilation, however many ranges it takes.
      sample.add(subject, k_count,
                 static_cast<double>(notes.empty() ? paused.spans.size() : notes.size()));
      sample.subjects[subject].facts = commonest_incident(notes);
    }
  }
}

}  // namespace perfgate
