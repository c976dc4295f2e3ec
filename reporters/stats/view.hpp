#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "framework/model/sample.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate::tables {

/// The part of a trace that reports describe.
struct View {
  TraceView events;
  Scope::Kind scope = Scope::Kind::whole;

  const Trace& trace() const { return *events.trace; }
  std::string_view name(NameId id) const { return trace().names[id]; }
  bool owns(const Span& event) const { return events.owns(event.process, event.time.start); }

  /// Calls `visit` with the name, shape, time and number of each launch, or tally of launches.
  template <typename Visit>
  void for_each_kernel(Visit visit) const {
    for (const Kernel* kernel : events.kernels) {
      visit(kernel->name, kernel->shape, own_time(trace(), *kernel), std::uint64_t{1});
    }
    for (const KernelTally* tally : events.tallies) {
      visit(tally->name, tally->shape, tally->time, tally->launches);
    }
  }

  /// What `sample_ranks` gives, which is worked out once.
  const Sample& ranks() const;

  mutable std::optional<Sample> known_ranks;
};

/// Whether it has kernels' times, as a timeline or as a summary.
inline bool times_kernels(const Trace& trace) {
  return trace.captured.has(Activity::kernels) || !trace.tallies.kernels.empty();
}

/// What `window` owns, within the ranges that match the glob `range` unless that is empty. Throws
/// an Error without a place if the window never opened or no range in it matches.
View select_view(const Trace& trace, const Window& window, const std::string& range);

/// The launches of each kernel in a counter run or an imported log of counters, by its raw name.
std::map<std::string_view, std::uint64_t> counted_launches(const View& view);

}  // namespace perfgate::tables
