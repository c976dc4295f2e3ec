#pragma once

#include <cstddef>

#include "framework/sampling/collectives/alignment.hpp"

namespace perfgate::collectives {

/// Time in NCCL kernels, in nanoseconds. The last rank to reach a collective waits for nobody, so
/// the shortest of its kernels is the time that it moves data, and any more is waiting.
struct Split {
  double waiting = 0;
  double moving = 0;
  /// In kernels for which no other rank has a counterpart.
  double unmatched = 0;
  /// Whether some lie beyond those that a summary lists, or at an end of the window that the other
  /// ranks lack. These are taken to move data for as long as the others of their kind.
  bool extrapolated = false;

  double total() const { return waiting + moving + unmatched; }
};

/// That of `rank`, which has this `place` in `alignment`.
Split split_of(const RankSummary& rank, std::size_t place, const Alignment& alignment);

}  // namespace perfgate::collectives
