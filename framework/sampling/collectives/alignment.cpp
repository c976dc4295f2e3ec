#include "framework/sampling/collectives/alignment.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>

#include "framework/sampling/collectives/pairing.hpp"

namespace perfgate::collectives {
namespace {

/// One rank that has collectives. Its times count from the end of the first.
struct Member {
  std::size_t place = 0;
  Nanos origin{};
  double span = 0;
  std::map<std::string_view, std::vector<Ending>> lanes;
  /// To the clock of the first member; absent until it has met an earlier one.
  std::optional<ClockGap> gap;
};

Member member_of(const RankSummary& rank, std::size_t place) {
  Member member{place, rank.collectives.front().time.end};
  std::vector<std::vector<Ending>*> lanes;
  for (const CollectiveKind& kind : rank.kinds) {
    lanes.push_back(&member.lanes[kind.name]);
  }
  for (std::uint32_t index = 0; const auto& [kind, time] : rank.collectives) {
    member.span = static_cast<double>((time.end - member.origin).count());
    lanes[kind]->push_back({member.span, static_cast<double>(time.duration().count()), index++});
  }
  return member;
}

/// The earlier members that one may share a process group with, the likeliest first. Groups are the
/// axes of a mesh, so their ranks lie a divisor of its size apart. The first along an axis counts
/// too, as for the two ends of a pipeline.
std::vector<std::size_t> likely_peers(std::size_t member, std::span<const std::size_t> divisors) {
  std::vector<std::size_t> peers;
  for (const bool is_neighbour : {true, false}) {
    for (const std::size_t stride : divisors) {
      const std::size_t peer = is_neighbour ? member - stride : member % stride;
      if (stride <= member && std::ranges::count(peers, peer) == 0) {
        peers.push_back(peer);
      }
    }
  }
  return peers;
}

class Aligner {
 public:
  explicit Aligner(std::span<const RankSummary* const> ranks) : ranks_(ranks) {
    for (const RankSummary* rank : ranks) {
      if (!rank->collectives.empty()) {
        members_.push_back(member_of(*rank, result_.ranks.size()));
      }
      result_.ranks.push_back({std::vector(rank->collectives.size(), k_alone)});
    }
  }

  Alignment run() && {
    std::vector<std::size_t> divisors;
    for (std::size_t stride = 1; stride < members_.size(); ++stride) {
      if (members_.size() % stride == 0) {
        divisors.push_back(stride);
      }
    }
    for (std::size_t at = 1; at < members_.size(); ++at) {
      Member& own = members_[at];
      // The fullest lane has the surest rhythm, and the gap that it shows then serves the others.
      std::vector<std::pair<std::string_view, std::vector<Ending>>> left(own.lanes.begin(),
                                                                         own.lanes.end());
      std::ranges::stable_sort(left, std::greater<>(),
                               [](const auto& lane) { return lane.second.size(); });
      for (const std::size_t peer : likely_peers(at, divisors)) {
        for (auto& [kind, lane] : left) {
          if (!lane.empty() && members_[peer].lanes.contains(kind)) {
            meet(own, lane, members_[peer], kind);
          }
        }
      }
    }
    return std::move(result_);
  }

 private:
  /// Takes from `lane` those that `peer` has too.
  void meet(Member& own, std::vector<Ending>& lane, const Member& peer, std::string_view kind) {
    Alignment::Rank& ours = result_.ranks[own.place];
    std::vector<std::uint32_t>& theirs = result_.ranks[peer.place].meeting_of;
    std::vector<Ending> open = peer.lanes.at(kind);
    std::erase_if(open, [&](const Ending& one) {
      return theirs[one.index] != k_alone && last_to_join_[theirs[one.index]] == own.place;
    });
    const std::optional<Pairing> pairing = pair_lanes(own, lane, peer, open);
    if (!pairing) {
      return;
    }
    for (const auto& [index, counterpart] : pairing->pairs) {
      if (theirs[counterpart] == k_alone) {
        result_.meetings.emplace_back();
        last_to_join_.emplace_back();
        join(peer, counterpart, static_cast<std::uint32_t>(result_.meetings.size() - 1));
      }
      join(own, index, theirs[counterpart]);
    }
    std::erase_if(lane, [&](const Ending& one) { return ours.meeting_of[one.index] != k_alone; });
    if (const auto [at, offset] = pairing->gap; !own.gap) {
      own.gap = {at, offset + peer.gap.value_or(ClockGap{}).offset};
      ours.peer = peer.place;
      ours.offset = peer.origin - own.origin + Nanos(std::llround(offset));
    }
  }

  static std::optional<Pairing> pair_lanes(const Member& own, Lane lane, const Member& peer,
                                           Lane open) {
    if (!own.gap) {
      return find_pairing(lane, open, (peer.span - own.span) / 2, own.span + peer.span);
    }
    const ClockGap known{own.gap->at, own.gap->offset - peer.gap.value_or(ClockGap{}).offset};
    std::optional<Pairing> pairing = pair_at(lane, open, known);
    // That gap may be one to a group that only runs in step. But a search must not reach so far
    // that it pairs what the two windows cut off at opposite ends.
    return pairing ? std::move(pairing)
                   : find_pairing(lane, open, known.offset, std::max(own.span, peer.span) / 2);
  }

  void join(const Member& member, std::uint32_t index, std::uint32_t id) {
    const auto length =
        static_cast<double>(ranks_[member.place]->collectives[index].time.duration().count());
    auto& [ranks, shortest, longest, total] = result_.meetings[id];
    ++ranks;
    shortest = std::min(shortest, length);
    longest = std::max(longest, length);
    total += length;
    result_.ranks[member.place].meeting_of[index] = id;
    last_to_join_[id] = member.place;
  }

  std::span<const RankSummary* const> ranks_;
  std::vector<Member> members_;
  Alignment result_;
  /// For each meeting.
  std::vector<std::size_t> last_to_join_;
};

}  // namespace

Alignment align(std::span<const RankSummary* const> ranks) {
  return Aligner(ranks).run();
}

}  // namespace perfgate::collectives
