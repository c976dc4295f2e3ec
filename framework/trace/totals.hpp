#pragma once

#include <cstddef>
#include <map>
#include <span>

#include "framework/model/trace.hpp"

/// Sums that several metrics share, so that one pass over the events serves them all.
namespace perfgate {

struct Total {
  Nanos time{};
  std::size_t count = 0;

  bool operator==(const Total&) const = default;
};

struct KernelTotal : Total {
  /// The shape that took the most time, and of equals the smallest.
  LaunchShape shape;
  /// How many it had, and the fewest and most registers among them.
  std::size_t shapes = 0;
  std::uint32_t fewest_registers = 0;
  std::uint32_t most_registers = 0;
};

/// Each kernel, which must be of `trace`, counts with its `own_time`.
std::map<NameId, KernelTotal> total_by_name(std::span<const Kernel* const> kernels,
                                            std::span<const KernelTally* const> tallies,
                                            const Trace& trace);

}  // namespace perfgate
