#include "framework/trace/steps/warm_up.hpp"

#include <algorithm>
#include <chrono>
#include <ranges>
#include <span>
#include <utility>

#include "framework/trace/trace_view.hpp"

namespace perfgate {
namespace {

/// One for a shape that turns out to vary, and one for the first validation.
constexpr std::ptrdiff_t k_most_one_offs = 2;
/// A lazy start is over by then.
constexpr std::size_t k_longest_slow_start = 10;
/// Loading or compiling takes longer than this, and a hiccup of the machine seldom does.
constexpr Nanos k_slow_start = std::chrono::milliseconds(50);

/// How many of `steps` pass before the last early one that takes five times as long as any later.
std::size_t slow_start(std::span<const Interval> steps) {
  const std::size_t early = std::min(k_longest_slow_start, steps.size() / 4);
  const Nanos longest_later =
      std::ranges::max(steps.subspan(early), {}, &Interval::duration).duration();
  const auto is_slow = [&](const Interval& step) {
    return step.duration() > std::max(k_slow_start, 5 * longest_later);
  };
  const auto backwards = std::views::reverse(steps.first(early));
  return static_cast<std::size_t>(backwards.end() - std::ranges::find_if(backwards, is_slow));
}

std::vector<Interval> without_warm_up(std::span<const Interval> steps,
                                      const IntervalSet& preparing) {
  const auto prepares = [&](const Interval& step) {
    const auto next = std::ranges::upper_bound(preparing.parts(), step.start, {}, &Interval::end);
    return next != preparing.parts().end() && next->start < step.end;
  };
  std::vector<Interval> kept(steps.begin(), steps.end());
  const std::ptrdiff_t one_offs = std::ranges::count_if(kept, prepares);
  if (one_offs > k_most_one_offs || one_offs == std::ssize(kept)) {
    return kept;
  }
  std::erase_if(kept, prepares);
  kept.erase(kept.begin(), kept.begin() + static_cast<std::ptrdiff_t>(slow_start(kept)));
  return kept;
}

}  // namespace

std::map<ProcessId, IntervalSet> preparation_times(const Trace& trace) {
  return open_times(std::views::filter(trace.spans, [](const Span& span) {
    return span.kind == SpanKind::compile || span.kind == SpanKind::autotune;
  }));
}

StepsByProcess measured_steps(const Trace& trace, const StepsByProcess& all, const Window& window) {
  std::map<ProcessId, IntervalSet> preparing = preparation_times(trace);
  const auto skipped = static_cast<std::size_t>(window.skip_steps);
  StepsByProcess measured;
  for (const auto& [process, own] : all) {
    const auto later = std::span(own).subspan(std::min(skipped, own.size()));
    const std::size_t wanted = window.max_steps.value_or(later.size());
    // Only as many are looked at as it takes, so that it does not matter how far a program got
    // before it was ended.
    std::vector<Interval> kept;
    for (std::size_t seen = 0; kept.size() < wanted && seen < later.size();) {
      seen = std::min(seen + wanted - kept.size(), later.size());
      kept = window.skip_steps == Window::k_usual_skip
                 ? without_warm_up(later.first(seen), preparing[process])
                 : std::vector(later.begin(), later.begin() + static_cast<std::ptrdiff_t>(seen));
    }
    kept.resize(std::min(kept.size(), wanted));
    if (!kept.empty()) {
      measured.emplace(process, std::move(kept));
    }
  }
  return measured;
}

}  // namespace perfgate
