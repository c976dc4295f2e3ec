#include "framework/trace/hook_notes.hpp"

#include "framework/base/text.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate {

std::set<ProcessId> working_processes(const Trace& trace) {
  std::set<ProcessId> processes;
  for (const auto& [process, threads] : trace.work.launchers) {
    processes.insert(process);
  }
  if (processes.empty()) {
    for (const Span& span : trace.spans) {
      processes.insert(span.process);
    }
    for (const Span& fetch : spans_of(trace, SpanKind::data_fetch)) {
      processes.erase(fetch.process);
    }
  }
  return processes;
}

std::vector<HookNote> notes_on(const Trace& trace, const std::set<ProcessId>& processes,
                               std::string_view topic) {
  std::vector<HookNote> notes;
  for (const Span& mark : spans_of(trace, SpanKind::mark)) {
    const std::string_view name = trace.names[mark.name];
    if (name.starts_with(topic) && trace.names[mark.domain] == wire::k_own_domain &&
        processes.contains(mark.process)) {
      notes.push_back({&mark, name.substr(topic.size())});
    }
  }
  return notes;
}

Incident parse_incident(std::string_view text) {
  const auto cut_from = [&](std::string_view key) {
    const std::size_t at = text.find(key);
    if (at == std::string_view::npos) {
      return std::string();
    }
    const std::string_view value = text.substr(at + key.size());
    text = text.substr(0, at);
    return valid_utf8(value);
  };
  Incident incident;
  incident.why = cut_from(" why=");
  incident.site = cut_from(" site=");
  incident.what = cut_from("what=");
  return incident;
}

}  // namespace perfgate
