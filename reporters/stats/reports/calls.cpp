#include "reporters/stats/distribution.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {

Table api_table(const View& view) {
  Groups<NameId> groups;
  for (const Span* call : view.events.calls) {
    groups[call->name].add(call->time.duration());
  }
  return time_by_name("CUDA API", "call", groups, view.trace().names);
}

Table os_table(const View& view) {
  Groups<NameId> groups;
  for (const Span& call : spans_of(view.trace(), SpanKind::os_call)) {
    if (view.owns(call)) {
      groups[call.name].add(call.time.duration());
    }
  }
  return time_by_name("OS runtime", "call", groups, view.trace().names);
}

}  // namespace perfgate::tables
