#include "framework/trace/without_tuning.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace perfgate {

IntervalSet without_tuning(const Trace& trace, ProcessId process, const IntervalSet& times) {
  std::vector<Interval> parts;
  for (Interval rest : times.parts()) {
    auto span = std::ranges::lower_bound(trace.spans, rest.start, {},
                                         [](const Span& one) { return one.time.start; });
    for (; span != trace.spans.end() && span->time.start < rest.end; ++span) {
      if (span->process == process &&
          (span->kind == SpanKind::compile || span->kind == SpanKind::autotune)) {
        parts.push_back({rest.start, span->time.start});
        rest.start = std::max(rest.start, span->time.end);
      }
    }
    parts.push_back(rest);
  }
  std::erase_if(parts, [](const Interval& part) { return part.end <= part.start; });
  return IntervalSet(std::move(parts));
}

}  // namespace perfgate
