#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "framework/model/trace.hpp"

namespace perfgate {

/// The kernels and graphs that one process launched, in order, less those that it launched to
/// compile or autotune. A position is an index into `launches`, or their number.
struct LaunchSequence {
  struct Launch {
    Nanos time{};
    /// The same for each launch of one kernel, or of one graph.
    std::uint32_t identity = 0;
    bool is_graph = false;
    /// The share of the process's work that is done with this launch. Half of it counts launches
    /// and half GPU time, since set-up can outweigh a loop by either.
    double progress = 0;
  };

  ProcessId process = 0;
  /// Never empty.
  std::vector<Launch> launches;
  /// The positions at which the host waited for the GPU or exchanged data with it, in order.
  std::vector<std::uint32_t> host_turns;

  /// That of the first launch at `time` or later.
  std::uint32_t position_at(Nanos time) const;
  /// When the launch at `position` was made; after the last, a moment later.
  Nanos time_at(std::uint32_t position) const;
  double work_between(std::uint32_t from, std::uint32_t to) const;
};

/// That of the process with the most launches comes first.
using LaunchSequences = std::vector<LaunchSequence>;

LaunchSequences launch_sequences(const Trace& trace);

}  // namespace perfgate
