#include "framework/model/contexts.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "framework/model/cached_lookup.hpp"

namespace perfgate {

void assign_contexts(std::span<Span> calls, std::span<Span> spans, Contexts& contexts) {
  struct OpenRange {
    Nanos end;
    ContextId context;
  };
  std::map<ProcessId, std::vector<OpenRange>> stacks;
  CachedLookup stack_of(stacks);
  const auto assign = [&](Span& span) {
    std::vector<OpenRange>& open = stack_of[span.process];
    // A range that a later one outlasts is never the innermost again.
    while (!open.empty() && (open.back().end <= span.time.start ||
                             (is_range(span.kind) && open.back().end < span.time.end))) {
      open.pop_back();
    }
    ContextId context = open.empty() ? 0 : open.back().context;
    if (is_range(span.kind)) {
      context = contexts.intern({context, Context::Kind::range, span.name});
      open.push_back({span.time.end, context});
    }
    if (span.context == 0 || contexts[span.context].kind == Context::Kind::range) {
      span.context = context;
    }
  };
  auto next = spans.begin();
  for (Span& call : calls) {
    for (; next != spans.end() && next->time.start <= call.time.start; ++next) {
      assign(*next);
    }
    assign(call);
  }
  std::for_each(next, spans.end(), assign);
}

}  // namespace perfgate
