#include "reporters/stats/distribution.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {
namespace {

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

}  // namespace

StatsReport api_report() {
  return {.name = "api",
          .summary = "Time in CUDA runtime and driver calls",
          .supports = has_captured<Activity::calls>,
          .remedy = k_record_cuda,
          .build = api_table};
}

StatsReport os_report() {
  return {.name = "os",
          .summary = "Time in blocking OS calls",
          .supports = has_captured<Activity::os_calls>,
          .remedy = "record with `perfgate profile --trace osrt`",
          .build = os_table};
}

}  // namespace perfgate::tables
