#pragma once

#include "framework/formats/trace_layout.hpp"

/// How older traces, and older exports of them, become a Trace of today.
namespace perfgate::migrations {

/// Moves ranks into the table of processes. Traces before version 3 and exports before version 2
/// have them as marks, such as "Rank 3".
void ranks_from_marks(Trace& trace);

/// Reads a trace of version 1 or 2, which has a list for each of ranges, marks and OS calls.
void read_old_trace(auto& io, Trace& trace, int version) {
  const auto read_spans = [&](SpanKind kind) {
    io.list(trace.spans, [&](Span& span) {
      trace_layout::span(io, span);
      span.kind = kind;
      if (kind != SpanKind::os_call) {
        io.name(span.domain);
      }
    });
  };
  trace_layout::description(io, trace);
  trace_layout::work_and_calls(io, trace);
  read_spans(SpanKind::range);
  read_spans(SpanKind::mark);
  trace_layout::memory(io, trace);
  read_spans(SpanKind::os_call);
  trace_layout::readings(io, trace);
  if (version == 2) {
    trace_layout::counting(io, trace.counting);
  }
  ranks_from_marks(trace);
}

}  // namespace perfgate::migrations
