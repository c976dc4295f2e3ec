#include "framework/formats/spool/graphs.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace perfgate {

void correlate_conditional_work(std::span<const Span> calls, std::span<Operation* const> work) {
  std::unordered_map<std::uint32_t, Nanos> first_work;
  for (const Operation* node : work) {
    Nanos& first = first_work.try_emplace(node->correlation, node->time.start).first->second;
    first = std::min(first, node->time.start);
  }
  std::map<Nanos, std::uint32_t> running_from;
  for (const Span& call : calls) {
    if (call.kind == SpanKind::graph_launch) {
      const auto first = first_work.find(call.correlation);
      running_from[first != first_work.end() ? first->second : call.time.start] = call.correlation;
    }
  }
  for (Operation* node : work) {
    const auto later = running_from.upper_bound(node->time.start);
    if (node->correlation == 0 && later != running_from.begin()) {
      node->correlation = std::prev(later)->second;
    }
  }
}

}  // namespace perfgate
