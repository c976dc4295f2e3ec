#include "framework/trace/tallied_ranges.hpp"

#include <utility>

#include "framework/base/text.hpp"
#include "framework/model/per_name.hpp"

namespace perfgate {
namespace {

/// Adds each tally, once, to the view that `view_for` gives for each matching range around it.
template <typename ViewFor>
void distribute_tallies(const TraceView& window, const std::string& glob, ViewFor view_for) {
  const Trace& trace = *window.trace;
  const std::vector<Tallies::Range>& ranges = trace.tallies.ranges;
  PerName matches(trace.names, [&](std::string_view name) { return glob_match(glob, name); });
  for (const KernelTally* tally : window.tallies) {
    for (std::uint32_t at = tally->range; at != 0; at = ranges[at].parent) {
      if (!matches(ranges[at].name)) {
        continue;
      }
      TraceView& view = view_for(ranges[at].name);
      view.trace = &trace;
      view.open.emplace();
      if (view.tallies.empty() || view.tallies.back() != tally) {
        view.tallies.push_back(tally);
      }
    }
  }
}

}  // namespace

std::optional<TraceView> select_tallied_range(const TraceView& window, const std::string& glob) {
  TraceView view;
  distribute_tallies(window, glob, [&](NameId) -> TraceView& { return view; });
  return view.tallies.empty() ? std::nullopt : std::optional(std::move(view));
}

std::map<NameId, TraceView> select_each_tallied_range(const TraceView& window,
                                                      const std::string& glob) {
  std::map<NameId, TraceView> views;
  distribute_tallies(window, glob, [&](NameId name) -> TraceView& { return views[name]; });
  return views;
}

}  // namespace perfgate
