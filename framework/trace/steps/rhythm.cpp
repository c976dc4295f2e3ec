#include "framework/trace/steps/rhythm.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <ranges>
#include <utility>

namespace perfgate {
namespace {

/// Of what its rival holds: what a rhythm must hold to be preferred.
constexpr double k_rival_share = 0.75;

/// So many turns make steps enough.
constexpr std::size_t k_ample_turns = 20;

/// Libraries split a kernel for some sizes, and a first pass differs from the rest.
bool is_about(std::uint32_t length, std::uint32_t period) {
  return 4 * std::abs(std::int64_t{length} - period) <= period;
}

std::uint32_t lower_median(std::vector<std::uint32_t> values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

std::uint32_t reach_of(const Rhythm* rhythm) {
  return rhythm->beats.back() - rhythm->beats.front();
}

/// Among rhythms of one loop, that which gets the fewest turns wrong: by a beat that validation
/// adds, or by one that it misses.
const Rhythm* steadiest(std::span<const Rhythm* const> rivals) {
  const double most = std::ranges::max(rivals, {}, &Rhythm::regular)->regular;
  std::vector<std::uint32_t> reaches(rivals.size());
  std::ranges::transform(rivals, reaches.begin(), reach_of);
  const std::int64_t usual = lower_median(std::move(reaches));
  return std::ranges::min(rivals, {}, [&](const Rhythm* one) {
    // One that lies across two turns has a beat less, and that is no fault.
    const std::size_t missed =
        std::max<std::int64_t>(1, std::abs(usual - reach_of(one)) / one->period) - 1;
    return std::tuple(one->regular < k_rival_share * most, one->odd + missed,
                      -std::ssize(one->beats));
  });
}

}  // namespace

Rhythm rhythm_of(std::span<const std::uint32_t> beats, const LaunchSequence& sequence) {
  std::vector<std::uint32_t> lengths(beats.size() - 1);
  std::ranges::transform(beats.subspan(1), beats, lengths.begin(), std::minus<>());
  Rhythm rhythm{beats, lower_median(std::move(lengths))};
  // There is one more turn than there are stretches between beats.
  const double turns = static_cast<double>(beats.size()) / static_cast<double>(beats.size() - 1);
  for (std::size_t i = 1; i < beats.size(); ++i) {
    const std::uint32_t length = beats[i] - beats[i - 1];
    const double work = turns * sequence.work_between(beats[i - 1], beats[i]);
    rhythm.regular += is_about(length, rhythm.period) ? work : 0;
    rhythm.exact += length == rhythm.period ? work : 0;
    rhythm.odd += length == rhythm.period ? 0 : 1;
  }
  return rhythm;
}

bool host_takes_part(const Rhythm& rhythm, const LaunchSequence& sequence) {
  const std::vector<std::uint32_t>& turns = sequence.host_turns;
  std::size_t with_host = 0;
  for (std::size_t i = 1; i < rhythm.beats.size(); ++i) {
    const auto turn = std::ranges::upper_bound(turns, rhythm.beats[i - 1]);
    with_host += turn != turns.end() && *turn <= rhythm.beats[i] ? 1 : 0;
  }
  return 10 * with_host >= 9 * (rhythm.beats.size() - 1);
}

std::vector<const Rhythm*> loops_among(std::span<const Rhythm> rhythms) {
  std::vector<const Rhythm*> trusted;
  for (const Rhythm& rhythm : rhythms) {
    if (rhythm.regular >= k_trusted_share) {
      trusted.push_back(&rhythm);
    }
  }
  std::ranges::stable_sort(trusted, std::greater<>(), &Rhythm::period);

  std::vector<const Rhythm*> loops;
  for (auto first = trusted.begin(); first != trusted.end();) {
    const auto last = std::find_if(first, trusted.end(), [&](const Rhythm* rhythm) {
      return !is_about(rhythm->period, (*first)->period);
    });
    loops.push_back(steadiest({first, last}));
    first = last;
  }
  return loops;
}

const Rhythm* main_loop(std::span<const Rhythm* const> loops, const LaunchSequence& sequence) {
  if (loops.empty()) {
    return nullptr;
  }
  const Rhythm* outer = loops.front();
  for (const Rhythm* inner : loops.subspan(1)) {
    const bool fills_outer = inner->exact >= k_rival_share * outer->regular;
    // A loop over a model's tensors turns far more often too, but is only a part of each step.
    const bool turns_far_more = outer->period / inner->period >= 5 * outer->beats.size() &&
                                (fills_outer || outer->beats.size() < k_ample_turns);
    // A request's first turn reads its prompt, and may have much of its work.
    const bool is_even = fills_outer || 10 * inner->odd <= inner->beats.size();
    if (is_even && (turns_far_more || host_takes_part(*inner, sequence))) {
      outer = inner;
    }
  }
  return outer;
}

}  // namespace perfgate
