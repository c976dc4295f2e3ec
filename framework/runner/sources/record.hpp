#pragma once

#include <optional>

#include "framework/formats/spool/spool.hpp"
#include "framework/model/trace.hpp"
#include "framework/runner/process/launch.hpp"
#include "framework/runner/sources/step_watch.hpp"

namespace perfgate {

/// What the probe is asked to record.
struct Capture {
  enum class Cuda {
    none,
    /// The devices used, and the calls that bound the profiler window.
    light,
    /// GPU work, device memory, and the calls that the metrics need.
    work,
    /// Those, and every runtime call.
    all,
  };

  Cuda cuda = Cuda::work;
  bool ranges = true;
  bool os_calls = false;
  /// The origin of each call, and samples of the host's threads. It needs `ranges`, works with any
  /// `cuda`, and slows the program. If none can be had, the trace has a blind spot that says why.
  bool stacks = false;
  /// How often NVML is asked for the state of the GPUs, if at all.
  std::optional<Nanos> sample_period;
  /// If given, these counters are read in place of any GPU work.
  std::optional<CounterRequest> counters;
  /// If given, the program is ended once it has reached this, which counts as a success.
  std::optional<StepGoal> goal;
  /// If given, it then runs on until this agrees.
  std::function<bool()> may_end;
};

struct Recording {
  Exit exit;
  /// Whatever was recorded, even if the program failed. If no process initialised CUDA, no GPU
  /// activity counts as captured.
  Trace trace;
  /// Absent for a program that ran without the probe.
  std::optional<ContextOwners> owners;
  /// Whether it was ended at its goal. Only the steps of that are then sure to be whole.
  bool was_ended = false;
};

/// That of a workload which was to use a GPU, and in which no process initialised CUDA.
Problem without_cuda();

/// Runs a program once with the probe injected into it and its children.
Recording record(Launch launch, const Capture& capture);

/// The same into `spool`, an empty folder but for any cues. What watches the program rests unless
/// `may_look` agrees, which is given whether the look is for the goal.
Recording record(Launch launch, const Capture& capture, const Path& spool,
                 const std::function<bool(bool for_goal)>& may_look);

}  // namespace perfgate
