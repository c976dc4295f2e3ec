#pragma once

#include <cstddef>

#include "framework/model/intervals.hpp"
#include "framework/system/files.hpp"

namespace perfgate::bench {

enum class Program {
  /// Eager PyTorch: a call for each launch, from a main and a backward thread, in steps of 1,000.
  training,
  /// Replays of a graph of 500 kernels, each in a range "decode", and no training steps.
  graphs,
};

/// The spool that the probe would leave of a program. The same arguments give the same bytes.
struct SyntheticSpool {
  /// Holds whole steps, and so a little more than `least_records`.
  SyntheticSpool(Program program, std::size_t least_records);

  TemporaryFolder folder;
  std::size_t records = 0;
  std::size_t bytes = 0;
  Interval lifetime;
};

}  // namespace perfgate::bench
