#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/model/measurement.hpp"
#include "framework/model/seat.hpp"

namespace perfgate {

/// The ranks that hold the others up, over all the runs of a measurement.
struct SlowestRanks {
  /// The furthest behind, and those nearly as far. Sorted.
  std::vector<Seat> seats;
  /// "rank 3" or "ranks 8-15".
  std::string who;
  /// "node-b" or "node-b and 2 more hosts"; empty if that is not known.
  std::string where;
  /// The typical `k_delay` of the furthest behind, and its `k_doing`.
  double delay = 0;
  std::string doing;
  /// Whether the others were seen to wait for them in collectives.
  bool are_awaited = false;
};

/// Nothing unless a rank is behind by more than noise, within most runs or across them.
std::optional<SlowestRanks> find_slowest_ranks(const Measurement& measurement);

/// Sentences on those, if there are any, and on what keeps the ranks from being compared. Empty
/// unless there are several ranks.
std::vector<std::string> notes_on_ranks(const Measurement& measurement);

}  // namespace perfgate
