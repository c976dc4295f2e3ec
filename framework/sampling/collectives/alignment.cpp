#include "framework/sampling/collectives/alignment.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <utility>

#include "framework/sampling/collectives/pairing.hpp"

namespace perfgate::collectives {
namespace {

/// How many lanes are searched for a member's gap before the tightest so far is taken.
constexpr int k_most_searches = 12;
/// How many collectives are tried first, and what share of the known looseness they must stay
/// under.
constexpr std::size_t k_trial_size = 128;
constexpr double k_promising = 0.8;

/// One rank that has collectives. Its times count from the end of the first.
struct Member {
  std::size_t place = 0;
  Nanos origin{};
  double span = 0;
  std::map<std::string_view, std::vector<Ending>> lanes;
  /// Their kinds, the fullest first, since that has the surest rhythm.
  std::vector<std::string_view> kinds;
  /// The earlier members that it may share a process group with, the likeliest first.
  std::vector<std::size_t> peers;
  /// To the clock of the first member, by a pairing of this looseness. It is absent if it has
  /// nothing in common with any earlier one.
  std::optional<ClockGap> gap;
  double looseness = 0;

  double offset() const { return gap ? gap->offset : 0; }
};

Member member_of(const RankSummary& rank, std::size_t place) {
  Member member{place, rank.collectives.front().time.end};
  std::vector<std::vector<Ending>*> lanes;
  for (const CollectiveKind& kind : rank.kinds) {
    lanes.push_back(&member.lanes[kind.name]);
    member.kinds.push_back(kind.name);
  }
  for (std::uint32_t index = 0; const auto& [kind, time] : rank.collectives) {
    member.span = static_cast<double>((time.end - member.origin).count());
    lanes.at(kind)->push_back({member.span, static_cast<double>(time.duration().count()), index++});
  }
  std::ranges::stable_sort(member.kinds, std::greater<>(),
                           [&](std::string_view kind) { return member.lanes.at(kind).size(); });
  return member;
}

/// Process groups are the axes of a mesh, so their ranks lie a divisor of its size apart. The first
/// along an axis counts too, as for the two ends of a pipeline, and the last with a kind in common.
void choose_peers(std::vector<Member>& members) {
  std::vector<std::size_t> divisors;
  for (std::size_t stride = 1; stride < members.size(); ++stride) {
    if (members.size() % stride == 0) {
      divisors.push_back(stride);
    }
  }
  std::map<std::string_view, std::size_t> last_with;
  for (std::size_t at = 0; at < members.size(); ++at) {
    std::vector<std::size_t>& peers = members[at].peers;
    const auto add = [&](std::size_t peer) {
      if (peer < at && std::ranges::count(peers, peer) == 0) {
        peers.push_back(peer);
      }
    };
    for (const std::string_view kind : members[at].kinds) {
      add(std::exchange(last_with.try_emplace(kind, at).first->second, at));
    }
    std::ranges::for_each(divisors, [&](std::size_t stride) { add(at - std::min(at, stride)); });
    std::ranges::for_each(divisors, [&](std::size_t stride) { add(at % stride); });
  }
}

/// Nothing if a part of a long lane already shows that it fits no better than the gap that is
/// known.
std::optional<Pairing> search(const Member& own, const Member& peer, std::string_view kind) {
  const auto pair = [&](Lane lane) {
    return find_pairing(lane, peer.lanes.at(kind), (peer.span - own.span) / 2,
                        own.span + peer.span);
  };
  const Lane lane = own.lanes.at(kind);
  if (own.gap && lane.size() > 4 * k_trial_size) {
    const std::optional<Pairing> trial = pair(lane.subspan(lane.size() / 2, k_trial_size));
    if (!trial || trial->looseness > k_promising * own.looseness) {
      return std::nullopt;
    }
  }
  return pair(lane);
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
    choose_peers(members_);
  }

  Alignment run() && {
    for (Member& member : members_) {
      find_gap(member);
      meet_peers(member);
    }
    // Every collective has a peer, so a lane that has met nobody may now do so on looser terms.
    is_lenient_ = true;
    first_open_meeting_ = result_.meetings.size();
    for (Member& member : members_) {
      meet_peers(member);
    }
    return std::move(result_);
  }

 private:
  /// Groups that only run in step have a like rhythm too, at another gap than the true one. But
  /// their ends agree less well.
  void find_gap(Member& own) {
    int searches = 0;
    for (const std::size_t at : own.peers) {
      const Member& peer = members_[at];
      for (const std::string_view kind : own.kinds) {
        if (!peer.lanes.contains(kind)) {
          continue;
        }
        const std::optional<Pairing> pairing = search(own, peer, kind);
        if (pairing && (!own.gap || pairing->looseness < own.looseness)) {
          adopt_gap(own, peer, *pairing);
        }
        if ((pairing && pairing->is_tight) || ++searches == k_most_searches) {
          return;
        }
      }
    }
  }

  void adopt_gap(Member& own, const Member& peer, const Pairing& pairing) {
    own.gap = {pairing.gap.at, pairing.gap.offset + peer.offset()};
    own.looseness = pairing.looseness;
    result_.ranks[own.place].peer = peer.place;
    result_.ranks[own.place].offset =
        peer.origin - own.origin + Nanos(std::llround(pairing.gap.offset));
  }

  void meet_peers(Member& own) {
    const auto has_met = [&](const Ending& one) {
      return result_.ranks[own.place].meeting_of[one.index] != k_alone;
    };
    for (const std::string_view kind : own.kinds) {
      std::vector<Ending> left = own.lanes.at(kind);
      const std::size_t met = std::erase_if(left, has_met);
      for (auto peer = own.peers.begin(); peer != own.peers.end() && met < left.size(); ++peer) {
        if (members_[*peer].lanes.contains(kind)) {
          meet(own, left, members_[*peer], kind);
          std::erase_if(left, has_met);
        }
      }
    }
  }

  void meet(Member& own, Lane left, const Member& peer, std::string_view kind) {
    const std::vector<std::uint32_t>& theirs = result_.ranks[peer.place].meeting_of;
    std::vector<Ending> open = peer.lanes.at(kind);
    std::erase_if(open, [&](const Ending& one) {
      const std::uint32_t id = theirs[one.index];
      return id != k_alone && (id < first_open_meeting_ || last_to_join_[id] == own.place);
    });
    for (const auto& [index, counterpart] : pair_lanes(own, left, peer, open).pairs) {
      if (theirs[counterpart] == k_alone) {
        result_.meetings.emplace_back();
        last_to_join_.emplace_back();
        join(peer, counterpart, static_cast<std::uint32_t>(result_.meetings.size() - 1));
      }
      join(own, index, theirs[counterpart]);
    }
  }

  Pairing pair_lanes(Member& own, Lane left, const Member& peer, Lane open) {
    const ClockGap known{own.gap.value_or(ClockGap{}).at, own.offset() - peer.offset()};
    if (std::optional<Pairing> pairing = own.gap ? pair_at(left, open, known) : std::nullopt) {
      return *std::move(pairing);
    }
    // A search must not reach so far that it pairs what two windows cut off at opposite ends.
    std::optional<Pairing> pairing =
        find_pairing(left, open, known.offset, std::max(own.span, peer.span) / 2);
    // To be believed against the gap that is known, it must fit about as well.
    if (!pairing || (own.gap && !is_lenient_ && pairing->looseness > 2 * own.looseness)) {
      return {};
    }
    if (!own.gap || 2 * pairing->looseness < own.looseness) {
      adopt_gap(own, peer, *pairing);
    }
    return *std::move(pairing);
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
  /// Earlier ones take no more members.
  std::size_t first_open_meeting_ = 0;
  bool is_lenient_ = false;
};

}  // namespace

Alignment align(std::span<const RankSummary* const> ranks) {
  return Aligner(ranks).run();
}

}  // namespace perfgate::collectives
