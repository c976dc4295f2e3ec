#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

/// A collective ends at nearly the same instant on all its ranks, since none can finish without the
/// last. So two ranks' collectives end in the same rhythm, and that pairs them whatever their
/// clocks say, wherever their windows begin, and whichever of them one rank has with others or has
/// lost.
namespace perfgate::collectives {

/// One collective of one rank, in nanoseconds.
struct Ending {
  double time = 0;
  double length = 0;
  /// Its place in the rank's summary.
  std::uint32_t index = 0;
};

/// Collectives of one kind, in the order of their ends.
using Lane = std::span<const Ending>;

/// At the time `at` of one rank, another's clock was ahead by `offset`.
struct ClockGap {
  double at = 0;
  double offset = 0;
};

struct Pairing {
  ClockGap gap;
  /// Indices in the summaries: one's own, and the peer's. Each is in one pair at most.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
  /// By how much a pair's ends differ, on average. It is infinite for too few pairs to tell.
  double looseness = 0;
  /// Whether the ends agree far better than the starts, as they do only if one waits for the other.
  bool is_tight = false;
};

/// The collectives that end together if the clocks differ by `gap`, give or take their drift.
/// Nothing if chance would pair them as well. Two lanes of one length that keep roughly in step are
/// paired by their order, however loosely they end.
std::optional<Pairing> pair_at(Lane own, Lane peer, const ClockGap& gap);

/// The same for the gap that fits best, of those within `reach` of the offset `expected`.
std::optional<Pairing> find_pairing(Lane own, Lane peer, double expected, double reach);

}  // namespace perfgate::collectives
