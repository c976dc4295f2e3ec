#include "framework/sampling/collectives/waits.hpp"

#include <algorithm>
#include <cmath>

namespace perfgate::collectives {

namespace {

/// The places of a rank's collectives but for those at either end that the others' windows cut off.
/// All of them, unless the rest has met so well that it can stand for those.
std::pair<std::size_t, std::size_t> shared_part(std::span<const std::uint32_t> meetings) {
  std::size_t first = 0;
  std::size_t end = meetings.size();
  while (first < end && meetings[first] == k_alone) {
    ++first;
  }
  while (first < end && meetings[end - 1] == k_alone) {
    --end;
  }
  const std::span<const std::uint32_t> part = meetings.subspan(first, end - first);
  const bool stands_for_all = 2 * part.size() > meetings.size() &&
                              10 * std::ranges::count(part, k_alone) <= std::ssize(part);
  return stands_for_all ? std::pair(first, end) : std::pair(std::size_t{0}, meetings.size());
}

}  // namespace

Split split_of(const RankSummary& rank, std::size_t place, const Alignment& alignment) {
  struct Listed {
    Split split;
    double count = 0;
  };
  std::vector<Listed> kinds(rank.kinds.size());
  const std::vector<std::uint32_t>& meetings = alignment.ranks[place].meeting_of;
  for (auto [index, end] = shared_part(meetings); index < end; ++index) {
    const auto& [kind, time] = rank.collectives[index];
    const auto length = static_cast<double>(time.duration().count());
    auto& [split, count] = kinds[kind];
    ++count;
    if (const std::uint32_t id = meetings[index]; id == k_alone) {
      split.unmatched += length;
    } else {
      split.moving += alignment.meetings[id].shortest;
      split.waiting += length - alignment.meetings[id].shortest;
    }
  }
  Split sum;
  for (std::size_t kind = 0; const auto& [split, count] : kinds) {
    const CollectiveKind& all = rank.kinds[kind++];
    const double rest = std::max(0.0, static_cast<double>(all.time.count()) - split.total());
    double known = 0;
    double moving = 0;
    if (all.count > count && split.total() > split.unmatched) {
      known = std::round(rest * (1 - split.unmatched / split.total()));
      moving = std::min(known, std::round(split.moving * (all.count - count) / count));
      sum.extrapolated = true;
    }
    sum.moving += split.moving + moving;
    sum.waiting += split.waiting + known - moving;
    sum.unmatched += split.unmatched + rest - known;
  }
  return sum;
}

}  // namespace perfgate::collectives
