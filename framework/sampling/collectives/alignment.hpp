#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "framework/model/rank_summary.hpp"

namespace perfgate::collectives {

/// One collective, as two ranks or more saw it. Times are the lengths of their kernels.
struct Meeting {
  int ranks = 0;
  double shortest = std::numeric_limits<double>::max();
  double longest = 0;
  double total = 0;
};

inline constexpr std::uint32_t k_alone = std::numeric_limits<std::uint32_t>::max();

struct Alignment {
  struct Rank {
    /// For each of its collectives, an index into `meetings` or `k_alone`.
    std::vector<std::uint32_t> meeting_of;
    /// An earlier rank that it has met, if any, and what that one's clock was ahead by.
    std::optional<std::size_t> peer;
    Nanos offset{};
  };

  std::vector<Meeting> meetings;
  /// In the order given.
  std::vector<Rank> ranks;
};

/// Finds out which collectives of `ranks`, in the order of their seats, are the same ones. No two
/// clocks need agree, and no process group need be known. Groups that run the same collectives in
/// step may be taken for one. The time that it takes for a rank grows only with the number of
/// divisors that the job's size has.
Alignment align(std::span<const RankSummary* const> ranks);

}  // namespace perfgate::collectives
