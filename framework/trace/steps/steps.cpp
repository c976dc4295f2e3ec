#include "framework/trace/steps/steps.hpp"

#include <algorithm>
#include <utility>

#include "framework/trace/steps/launch_sequence.hpp"
#include "framework/trace/steps/launch_steps.hpp"
#include "framework/trace/steps/optimizer_steps.hpp"
#include "framework/trace/steps/range_steps.hpp"
#include "framework/trace/test_cases.hpp"

namespace perfgate {
namespace {

/// An optimizer that is captured in a graph is seen only while that is made and warmed up. Its
/// replays then outnumber those steps.
bool may_be_captured(const Steps& declared, const Trace& trace) {
  const std::vector<Interval>& steps = declared.times.begin()->second;
  const auto later = std::ranges::upper_bound(trace.calls, steps.back().end, {},
                                              [](const Span& call) { return call.time.start; });
  return declared.marker->kind == StepMarker::Kind::optimizer &&
         std::ranges::count(later, trace.calls.end(), SpanKind::graph_launch, &Span::kind) >
             std::ssize(steps);
}

}  // namespace

Steps find_steps(const Trace& trace, const std::optional<StepMarker>& expected) {
  if (expected && expected->is_in_launches()) {
    Steps steps = launch_steps(launch_sequences(trace), expected);
    // Steps of another kind would not compare with those of a run that recorded launches.
    if (steps.marker || !trace.work.span) {
      return steps;
    }
  } else if (expected && !expected->is_declared()) {
    if (Steps steps = marked_steps(trace, *expected); steps.marker) {
      return steps;
    }
  }
  Steps declared = declared_steps(trace);
  if (declared.marker ? !may_be_captured(declared, trace) : is_of_cases(trace)) {
    return declared;
  }
  const LaunchSequences sequences = launch_sequences(trace);
  if (declared.marker) {
    Steps replayed = launch_steps(sequences, {});
    return std::move(
        replayed.marker && replayed.marker->kind == StepMarker::Kind::graph ? replayed : declared);
  }
  if (const std::optional<StepMarker> marker = repeated_range(trace, sequences)) {
    return marked_steps(trace, *marker);
  }
  return launch_steps(sequences, {});
}

std::size_t most_steps(const StepsByProcess& times) {
  std::size_t most = 0;
  for (const auto& [process, steps] : times) {
    most = std::max(most, steps.size());
  }
  return most;
}

}  // namespace perfgate
