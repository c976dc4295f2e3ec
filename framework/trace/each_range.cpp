#include "framework/trace/each_range.hpp"

#include <utility>
#include <vector>

#include "framework/trace/without_tuning.hpp"
#include "framework/trace/work_by_launch.hpp"

namespace perfgate {

std::map<NameId, TraceView> select_each_range(const TraceView& window,
                                              std::span<const Span* const> ranges,
                                              const std::set<NameId>& tests) {
  std::map<NameId, TraceView> views;
  if (ranges.empty()) {
    return views;
  }
  std::map<NameId, std::vector<const Span*>> by_name;
  for (const Span* range : ranges) {
    by_name[range->name].push_back(range);
  }
  const WorkByLaunch work(window);
  for (auto& [name, own] : by_name) {
    if (OpenTimes open = open_within(window, own); !open.empty()) {
      if (tests.contains(name)) {
        for (auto& [process, times] : open) {
          times = without_tuning(*window.trace, process, times);
        }
      }
      std::erase_if(own,
                    [&](const Span* range) { return !window.holds(range->process, range->time); });
      (views[name] = work.select(std::move(open))).occurrences = std::move(own);
    }
  }
  return views;
}

}  // namespace perfgate
