#include "framework/sampling/collectives/waits.hpp"

#include <algorithm>
#include <cmath>

namespace perfgate::collectives {

Split split_of(const RankSummary& rank, std::size_t place, const Alignment& alignment) {
  struct Listed {
    Split split;
    double count = 0;
  };
  std::vector<Listed> kinds(rank.kinds.size());
  for (std::size_t index = 0; const auto& [kind, time] : rank.collectives) {
    const auto length = static_cast<double>(time.duration().count());
    auto& [split, count] = kinds[kind];
    ++count;
    if (const std::uint32_t id = alignment.ranks[place].meeting_of[index++]; id == k_alone) {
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
