#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "framework/model/intervals.hpp"
#include "framework/model/seat.hpp"

namespace perfgate {

/// NCCL kernels that look alike, as those of one collective do on every rank.
struct CollectiveKind {
  std::string name;
  /// All that the rank ran in the window, listed or not.
  int count = 0;
  Nanos time{};

  bool operator==(const CollectiveKind&) const = default;
};

/// One NCCL kernel, which may also be a send or a receive.
struct Collective {
  /// An index into its summary's `kinds`.
  std::uint32_t kind = 0;
  /// On the rank's own clock.
  Interval time;

  bool operator==(const Collective&) const = default;
};

/// Part of a rank's time outside collectives.
struct Doing {
  /// Words that can follow "it spends a second": "running kernels", "waiting for data".
  std::string activity;
  /// The kernel or the range; may be empty.
  std::string detail;
  Nanos time{};

  bool operator==(const Doing&) const = default;
};

/// All that is needed of one rank's window to set it beside the others. Its size has a bound.
struct RankSummary {
  static constexpr std::size_t k_most_collectives = 4096;
  static constexpr std::size_t k_most_doings = 64;

  Seat seat;
  /// Empty if it is not known.
  std::string host;
  /// Those of `k_rank_metrics` that the rank could measure by itself.
  std::map<std::string, double> figures;
  std::vector<CollectiveKind> kinds;
  /// The first to end, in that order.
  std::vector<Collective> collectives;
  std::vector<Doing> doings;

  bool operator==(const RankSummary&) const = default;
};

}  // namespace perfgate
