#include "framework/trace/steps.hpp"

#include <algorithm>

namespace perfgate {

StepsByProcess steps_within(const TraceView& view) {
  StepsByProcess all = view.steps().times;
  for (auto& [process, steps] : all) {
    std::erase_if(steps,
                  [&, owner = process](const Interval& step) { return !view.holds(owner, step); });
  }
  return all;
}

std::size_t warm_up_steps(const TraceView& window) {
  std::size_t most = 0;
  for (const auto& [process, held] : steps_within(window)) {
    if (!held.empty()) {
      const std::vector<Interval>& all = window.steps().times.at(process);
      const auto last = std::ranges::lower_bound(all, held.back().end, {}, &Interval::end);
      most = std::max(most, static_cast<std::size_t>(last - all.begin()) + 1 - held.size());
    }
  }
  return most;
}

}  // namespace perfgate
