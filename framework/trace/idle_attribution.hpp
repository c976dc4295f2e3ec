#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "framework/model/idle_cause.hpp"
#include "framework/trace/idle_gaps.hpp"
#include "framework/trace/phases.hpp"

namespace perfgate {

/// A view's idle time, by what the launching threads were doing.
struct IdleSplit {
  struct Amount {
    Nanos time{};
    /// The gaps that had a share in it.
    std::size_t gaps = 0;
  };

  /// Each device's parts add up to exactly its idle time.
  std::map<std::tuple<DeviceId, IdleCause, Phases::Id>, Amount> parts;
  /// Of the time in the OS and in other host code, that in gaps which end in an upload.
  std::map<Phases::Id, Amount> before_uploads;
};

/// A gap is put down to the thread that launched the work which ends it. From that launch on it is
/// "launching"; before, it is whatever the thread was in. Where that is nothing, another launching
/// thread of the process may explain it, as PyTorch's main thread does for its backward thread.
IdleSplit split_idle(const TraceView& view, const Phases& phases);
/// The same for each of one or more views of one trace.
std::vector<IdleSplit> split_idle(std::span<const TraceView> views, const Phases& phases);

/// The share that each of `gaps` has in that split.
std::vector<IdleSplit> split_each(const Trace& trace, const Phases& phases,
                                  std::span<const Gap> gaps);

}  // namespace perfgate
