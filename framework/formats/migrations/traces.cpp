#include "framework/formats/migrations/traces.hpp"

#include "framework/base/text.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate::migrations {

void ranks_from_marks(Trace& trace) {
  const auto rank_in = [&](const Span& span) {
    constexpr std::string_view prefix = "Rank ";
    const std::string_view name = trace.names[span.name];
    const bool is_ours =
        span.kind == SpanKind::mark && trace.names[span.domain] == wire::k_own_domain;
    return is_ours && name.starts_with(prefix) ? parse_digits<int>(name.substr(prefix.size()))
                                               : std::nullopt;
  };
  for (const Span& span : trace.spans) {
    if (const std::optional<int> rank = rank_in(span)) {
      trace.processes.push_back({span.process, rank});
    }
  }
  std::erase_if(trace.spans, [&](const Span& span) { return rank_in(span).has_value(); });
}

}  // namespace perfgate::migrations
