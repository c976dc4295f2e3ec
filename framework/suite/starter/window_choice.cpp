#include "framework/suite/starter/window_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <utility>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/trace/steps.hpp"
#include "framework/trace/steps/launch_sequence.hpp"
#include "framework/trace/steps/range_steps.hpp"
#include "framework/trace/test_cases.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {
namespace {

using namespace std::chrono_literals;

/// The names of more ranges than this are not tried as windows.
constexpr std::size_t k_window_candidates = 8;
/// Fewer steps than this, after those skipped, are not what a program is for.
constexpr std::size_t k_enough_steps = 5;
/// Of the work. A window that nobody marked must hold this much, since the rest goes unchecked.
constexpr double k_most_work = 0.75;
/// What Python takes to unload a framework.
constexpr Nanos k_longest_exit = 800ms;

/// What share of the program's work a window holds.
class WorkShares {
 public:
  explicit WorkShares(const Trace& trace) : trace_(&trace), sequences_(launch_sequences(trace)) {}

  /// In the busiest process, compiling and autotuning aside. Without GPU work, it is of the time.
  double of(const TraceView& window) const {
    if (sequences_.empty()) {
      return std::chrono::duration<double>(window.extent.length()) /
             std::max(1ns, trace_->usage.lifetime.duration());
    }
    const LaunchSequence& sequence = sequences_.front();
    const IntervalSet open = window.while_open(sequence.process, window.open_time());
    double share = 0;
    for (const Interval& part : open.parts()) {
      share +=
          sequence.work_between(sequence.position_at(part.start), sequence.position_at(part.end));
    }
    return share;
  }

 private:
  const Trace* trace_;
  LaunchSequences sequences_;
};

/// The program's own ranges that a suite can name, the longest first.
std::vector<Window> range_windows(const Trace& trace) {
  std::map<std::string_view, Nanos> lengths;
  for (const Span& range : spans_of(trace, SpanKind::range)) {
    if (is_programs_own(trace, range)) {
      lengths[trace.names[range.name]] += range.time.duration();
    }
  }
  std::vector<std::pair<std::string_view, Nanos>> longest(lengths.begin(), lengths.end());
  std::ranges::stable_sort(longest, std::greater<>(), [](const auto& one) { return one.second; });
  std::vector<Window> windows;
  for (const auto& [name, length] : std::views::take(longest, k_window_candidates)) {
    if (!name.empty() && trim(name) == name && printable(name) == name &&
        name.find("${") == std::string::npos) {
      windows.push_back({Window::Kind::nvtx, std::string(name)});
    }
  }
  return windows;
}

/// Enough for a 99th percentile and for a second of work, unless that takes over ten.
int steps_to_measure(const TraceView& steps) {
  const std::size_t seen = most_steps(steps_within(steps));
  const Nanos each = std::max(1ns, steps.extent.length() / static_cast<Nanos::rep>(seen));
  const auto wanted = std::min<std::int64_t>(
      {std::max<std::int64_t>(200, 1s / each), 10s / each, static_cast<std::int64_t>(seen) - 1});
  const std::int64_t unit = wanted >= 100 ? 100 : 10;
  return std::max(k_fewest_max_steps, static_cast<int>(wanted / unit * unit));
}

std::string gpu_work_left_out(double share) {
  return share < k_most_work ? fmt::format("the window holds only {} of the GPU's work",
                                           format_value(share, Unit::fraction))
                             : "";
}

/// On the host, work before the window cannot be told from start-up.
std::string time_left_out(const TraceView& window) {
  const Nanos after = window.trace->usage.lifetime.end - window.extent.hull().value().end;
  const Nanos within = window.extent.length();
  return after > k_longest_exit && within < k_most_work * (within + after - k_longest_exit)
             ? fmt::format("the program goes on for {} after the window", format_duration(after))
             : "";
}

}  // namespace

WindowChoice choose_window(const Trace& trace, bool was_ended) {
  if (is_of_cases(trace)) {
    return {.reason = "Each test or benchmark is checked apart, so the whole run counts."};
  }
  const WorkShares shares(trace);
  const bool on_gpu = trace.work.span.has_value();
  const auto chosen = [&](const Window& window, const TraceView& view, std::string reason) {
    return WindowChoice{
        window, std::move(reason),
        on_gpu ? gpu_work_left_out(shares.of(view)) : (was_ended ? "" : time_left_out(view))};
  };

  Window by_steps{Window::Kind::steps};
  const std::optional<TraceView> steps = select_window(trace, by_steps);
  const std::size_t count = steps ? most_steps(steps_within(*steps)) : 0;
  const auto chosen_steps = [&] {
    return chosen(
        by_steps, *steps,
        fmt::format("Steps are from {}. Start-up and {} of warm-up are left out.",
                    to_string(*steps->steps().marker), counted(warm_up_steps(*steps), "step")));
  };
  if (was_ended && steps) {
    by_steps.max_steps = steps_to_measure(*steps);
    return chosen_steps();
  }

  if (const auto marked = select_window(trace, {Window::Kind::profiler});
      marked && marked->has_gpu_work()) {
    return chosen({Window::Kind::profiler}, *marked, "The program calls cudaProfilerStart.");
  }
  const bool has_steps = count >= k_enough_steps && steps->has_gpu_work() == on_gpu;
  const bool steps_serve = has_steps && (steps->steps().marker->is_declared() || !on_gpu ||
                                         shares.of(*steps) >= k_most_work);
  // A range lets host times come from light runs, which such steps do not.
  if (steps_serve && !steps->steps().marker->is_in_launches()) {
    return chosen_steps();
  }
  for (const Window& window : range_windows(trace)) {
    if (const TraceView view = select_window(trace, window).value(); shares.of(view) >= 0.5) {
      return chosen(window, view, "This range holds most of the work.");
    }
  }
  if (steps_serve) {
    return chosen_steps();
  }
  return {.reason = fmt::format(
              "{}, so the whole run counts.",
              has_steps ? "Its steps leave out much of the work" : "No steps could be trusted"),
          .counts_start_up = true};
}

}  // namespace perfgate
