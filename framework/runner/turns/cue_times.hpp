#pragma once

#include <cstdint>
#include <vector>

#include "framework/model/step_marker.hpp"
#include "framework/model/trace.hpp"
#include "framework/runner/turns/cue_channel.hpp"

namespace perfgate {

/// One that has an event at each end of such a step.
CueSpec cue_for(const StepMarker& marker);

/// When the probe would have counted each event of a cue in a recorded run.
class CueTimes {
 public:
  CueTimes(const Trace& trace, const CueSpec& cue);

  /// The number of the last event at `time` or before.
  std::uint64_t count_until(Nanos time) const;

 private:
  std::vector<Nanos> times_;
};

/// How long a pause would have had to wait for the GPU.
class Backlog {
 public:
  explicit Backlog(const Trace& trace);

  /// From `time` to the end of all work that was launched before.
  Nanos at(Nanos time) const;

 private:
  /// By launch, each with the latest end so far.
  std::vector<Interval> work_;
};

}  // namespace perfgate
