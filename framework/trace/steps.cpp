#include "framework/trace/steps.hpp"

#include <algorithm>

namespace perfgate {
namespace {

/// A step starts where the last one ended. If its range is the window too, the gap is outside that.
void trim_to_ranges(std::vector<Interval>& steps, const IntervalSet& open) {
  for (Interval& step : steps) {
    const auto part = std::ranges::lower_bound(open.parts(), step.end, {}, &Interval::end);
    if (part != open.parts().end() && part->end == step.end) {
      step.start = std::max(step.start, part->start);
    }
  }
}

}  // namespace

StepsByProcess steps_within(const TraceView& view) {
  StepsByProcess all = view.steps().times;
  for (auto& [process, steps] : all) {
    if (view.steps().marker && view.steps().marker->kind == StepMarker::Kind::range && view.open &&
        view.open->contains(process)) {
      trim_to_ranges(steps, view.open->at(process));
    }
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
