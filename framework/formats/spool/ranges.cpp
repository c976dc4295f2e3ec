#include "framework/formats/spool/ranges.hpp"

#include <algorithm>

namespace perfgate {
namespace {

void end_range(Span& range, Nanos end) {
  range.time.end = std::max(range.time.start, end);
}

}  // namespace

void RangePairer::add(const wire::Range& edge, ThreadId thread, std::string_view text) {
  const Nanos time{edge.time};
  const std::string_view domain_name = text.substr(0, edge.domain_size);
  const NameId domain = domain_name.empty() ? 0 : trace_->names.intern(domain_name);
  const auto append = [&](SpanKind kind) {
    const NameId name = trace_->names.intern(text.substr(domain_name.size()));
    trace_->spans.push_back({{time, time}, process_, thread, name, kind, {.domain = domain}});
    return trace_->spans.size() - 1;
  };
  switch (edge.edge) {
    case wire::Range::Edge::mark: append(SpanKind::mark); break;
    case wire::Range::Edge::start: started_[edge.id] = append(SpanKind::range); break;
    case wire::Range::Edge::end: ended_.emplace(edge.id, time); break;
    case wire::Range::Edge::push:
      stacks_[{thread, domain}].push_back(append(SpanKind::range));
      break;
    case wire::Range::Edge::pop:
      if (std::vector<std::size_t>& stack = stacks_[{thread, domain}]; !stack.empty()) {
        end_range(trace_->spans[stack.back()], time);
        stack.pop_back();
      }
      break;
  }
}

void RangePairer::close(Nanos end) {
  for (const auto& [id, index] : started_) {
    const auto ended = ended_.find(id);
    end_range(trace_->spans[index], ended == ended_.end() ? end : ended->second);
  }
  for (const auto& [key, stack] : stacks_) {
    for (const std::size_t index : stack) {
      end_range(trace_->spans[index], end);
    }
  }
}

}  // namespace perfgate
