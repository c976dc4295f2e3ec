#include "framework/formats/spool/host_samples.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

namespace perfgate {

void drop_samples_of_bystanders(Trace& trace) {
  if (host_samples_of(trace).empty()) {
    return;
  }
  std::set<ProcessId> workers;
  for_each_span(trace, [&](const Span& span) {
    if (asks_for_work(span.kind) || span.kind == SpanKind::optimizer_step) {
      workers.insert(span.process);
    }
  });
  std::erase_if(trace.spans, [&](const Span& span) {
    return is_host_sample(span.kind) && !workers.empty() && !workers.contains(span.process);
  });
}

void lend_stacks_of_waiting_threads(Trace& trace) {
  std::map<ProcessId, std::vector<const Span*>> waits;
  for (const Span& sample : spans_of(trace, SpanKind::blocked)) {
    if (sample.thread == sample.process) {
      waits[sample.process].push_back(&sample);
    }
  }
  if (waits.empty()) {
    return;
  }
  for (Span& call : trace.calls) {
    if (call.kind == SpanKind::call || call.thread == call.process ||
        trace.contexts[call.context].kind > Context::Kind::range) {
      continue;
    }
    const std::vector<const Span*>& own = waits[call.process];
    const auto wait = std::ranges::upper_bound(own, call.time.start, {},
                                               [](const Span* one) { return one->time.end; });
    if (wait != own.end() && (*wait)->time.start <= call.time.start) {
      call.context = (*wait)->context;
    }
  }
}

}  // namespace perfgate
