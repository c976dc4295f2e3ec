#include "framework/trace/steps/launch_steps.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "framework/model/interned.hpp"
#include "framework/trace/steps/rhythm.hpp"

namespace perfgate {
namespace {

using Positions = std::vector<std::uint32_t>;

constexpr std::size_t k_many_turns = 8;

/// Where each triple of launches occurs. One kernel is often used all over a step, but seldom
/// between the same two others.
class Triples {
 public:
  explicit Triples(const LaunchSequence& sequence) {
    const auto& launches = sequence.launches;
    Interned<std::uint64_t> triples;
    Positions ids;
    ids.reserve(launches.size());
    for (std::size_t at = 2; at < launches.size(); ++at) {
      constexpr std::uint64_t mix = 0x9E3779B97F4A7C15;
      ids.push_back(
          triples.intern((launches[at - 2].identity * mix + launches[at - 1].identity) * mix +
                         launches[at].identity));
    }
    // A counting sort, which leaves each triple's positions together and in order.
    ends_.resize(triples.size());
    for (const std::uint32_t id : ids) {
      ++ends_[id];
    }
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), 0U);
    positions_.resize(ids.size());
    for (std::uint32_t at = 0; at < ids.size(); ++at) {
      positions_[ends_[ids[at]]++] = at;
    }
  }

  /// They refer to this.
  std::vector<Rhythm> rhythms(const LaunchSequence& sequence) const {
    std::vector<Rhythm> all;
    for (std::uint32_t start = 0; const std::uint32_t end : ends_) {
      if (end - start >= 2) {
        all.push_back(rhythm_of(std::span(positions_).subspan(start, end - start), sequence));
      }
      start = end;
    }
    return all;
  }

 private:
  Positions positions_;
  Positions ends_;
};

StepMarker marker_of(const Rhythm& rhythm, const LaunchSequence& sequence) {
  const std::size_t middle = rhythm.beats.size() / 2;
  const auto step =
      std::span(sequence.launches)
          .subspan(rhythm.beats[middle - 1], rhythm.beats[middle] - rhythm.beats[middle - 1]);
  const bool has_graph = std::ranges::count(step, true, &LaunchSequence::Launch::is_graph) == 1;
  return {.kind = has_graph ? StepMarker::Kind::graph : StepMarker::Kind::kernels,
          .launches = static_cast<int>(rhythm.period)};
}

/// A few turns may be chance, or the layers of a single pass. They count if many triples agree on
/// them, or if each of three or more launches a graph or has the host take part.
void drop_doubtful(std::vector<Rhythm>& rhythms, const LaunchSequence& sequence) {
  constexpr int many_triples = 16;
  std::map<std::pair<std::size_t, std::uint32_t>, int> agreeing;
  for (const Rhythm& rhythm : rhythms) {
    ++agreeing[{rhythm.beats.size(), rhythm.period}];
  }
  std::erase_if(rhythms, [&](const Rhythm& rhythm) {
    const std::size_t turns = rhythm.beats.size();
    if (turns >= k_many_turns || agreeing[{turns, rhythm.period}] >= many_triples) {
      return false;
    }
    return rhythm.regular < k_trusted_share || turns - rhythm.odd < 3 ||
           (!host_takes_part(rhythm, sequence) &&
            marker_of(rhythm, sequence).kind != StepMarker::Kind::graph);
  });
}

/// A beat lies anywhere in its step. The loop ends where the launches stop repeating, which tells
/// how far from a beat each step does. Its start would not, since a first pass differs.
Positions step_bounds(const Rhythm& rhythm, const LaunchSequence& sequence) {
  const auto& launches = sequence.launches;
  const std::span<const std::uint32_t> beats = rhythm.beats;
  const std::uint32_t period = beats.back() - beats[beats.size() - 2];
  std::uint32_t end = beats.back();
  while (end < launches.size() && launches[end].identity == launches[end - period].identity) {
    ++end;
  }
  const std::uint32_t offset = (end - beats.back()) % period;

  Positions bounds;
  for (std::size_t i = 0; i + 1 < beats.size(); ++i) {
    bounds.push_back(std::min(beats[i] + offset, beats[i + 1]));
  }
  for (std::uint32_t bound = beats.back() + offset; bound <= end; bound += period) {
    bounds.push_back(bound);
  }
  if (bounds.size() == beats.size()) {
    bounds.insert(bounds.begin(), std::max(bounds.front(), period) - period);
  }
  return bounds;
}

/// Where one kernel runs again and again, no triple can show a loop around it, but the host may: as
/// where it reads a result after every few sweeps. Empty for any other sequence.
Positions turns_around_one_kernel(std::span<const Rhythm> rhythms, const LaunchSequence& sequence) {
  const std::vector<const Rhythm*> loops = loops_among(rhythms);
  Positions turns;
  if (loops.size() == 1 && loops.front()->period == 1) {
    std::ranges::unique_copy(sequence.host_turns, std::back_inserter(turns));
  }
  return turns;
}

const Rhythm* choose_loop(std::span<const Rhythm> rhythms, const LaunchSequence& sequence,
                          const std::optional<StepMarker>& expected) {
  const std::vector<const Rhythm*> loops = loops_among(rhythms);
  const Rhythm* main = main_loop(loops, sequence);
  const auto is_expected = [&](const Rhythm* loop) {
    return !expected || mark_the_same(marker_of(*loop, sequence), *expected);
  };
  const auto like = std::ranges::find_if(loops, is_expected);
  return like == loops.end() || is_expected(main) ? main : *like;
}

}  // namespace

Steps launch_steps(const LaunchSequences& sequences, const std::optional<StepMarker>& expected) {
  Steps steps;
  for (const LaunchSequence& sequence : sequences) {
    const Triples triples(sequence);
    std::vector<Rhythm> rhythms = triples.rhythms(sequence);
    drop_doubtful(rhythms, sequence);
    const Positions turns = turns_around_one_kernel(rhythms, sequence);
    if (turns.size() >= k_many_turns) {
      rhythms.push_back(rhythm_of(turns, sequence));
    }
    const Rhythm* loop = choose_loop(rhythms, sequence, steps.marker ? steps.marker : expected);
    if (loop == nullptr && !steps.marker) {
      // A loop in a lesser process is not the program's.
      break;
    }
    if (loop != nullptr) {
      steps.marker = steps.marker.value_or(marker_of(*loop, sequence));
      const Positions bounds = step_bounds(*loop, sequence);
      std::vector<Interval>& times = steps.times[sequence.process];
      for (std::size_t i = 1; i < bounds.size(); ++i) {
        times.push_back({sequence.time_at(bounds[i - 1]), sequence.time_at(bounds[i])});
      }
    }
  }
  // A source may give many launches one time, which tells no step from the next.
  const auto has_empty = [](const auto& own) {
    return std::ranges::count(own.second, Nanos{}, &Interval::duration) > 0;
  };
  return std::ranges::any_of(steps.times, has_empty) ? Steps{} : steps;
}

}  // namespace perfgate
