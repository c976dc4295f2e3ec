#include "reporters/stats/view.hpp"

#include <algorithm>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/sampling/ranks.hpp"
#include "framework/trace/unmatched_scopes.hpp"

namespace perfgate::tables {

const Sample& View::ranks() const {
  if (!known_ranks) {
    sample_ranks(known_ranks.emplace(), events);
  }
  return *known_ranks;
}

View select_view(const Trace& trace, const Window& window, const std::string& range) {
  const auto refuse = [](const Problem& problem) {
    throw Error("", problem.cause, problem.remedy);
  };
  std::optional<TraceView> events = select_window(trace, window);
  if (!events) {
    refuse(unopened_window(trace, window));
  }
  if (range.empty()) {
    return {*std::move(events)};
  }
  const Scope scope{Scope::Kind::range, range};
  std::optional<TraceView> inside = select_scope(*events, scope);
  if (!inside) {
    refuse(unmatched_scope(*events, scope));
  }
  return {*std::move(inside), scope.kind};
}

std::map<std::string_view, std::uint64_t> counted_launches(const View& view) {
  const Trace& trace = view.trace();
  std::map<std::pair<NameId, DeviceId>, std::uint64_t> on_device;
  for (const KernelCounter& counter : trace.counters) {
    std::uint64_t& seen = on_device[{counter.kernel, counter.device}];
    seen = std::max(seen, counter.launches);
  }
  std::map<std::string_view, std::uint64_t> launches;
  for (const auto& [key, count] : on_device) {
    launches[trace.names[key.first]] += count;
  }
  for (const CountedLaunch* launch : view.events.launches) {
    ++launches[view.name(launch->kernel)];
  }
  return launches;
}

}  // namespace perfgate::tables
