#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "framework/trace/steps/launch_sequence.hpp"

namespace perfgate {

/// Of the work: what a loop must hold to be trusted.
inline constexpr double k_trusted_share = 0.5;

/// Something that recurs in a sequence of launches, and so cuts it into what may be steps.
struct Rhythm {
  /// Where it occurs, in order.
  std::span<const std::uint32_t> beats;
  /// The median of the launches from one beat to the next.
  std::uint32_t period = 0;
  /// The share of the work that lies in stretches of about that length, and of just that length.
  double regular = 0;
  double exact = 0;
  /// The stretches of any other length.
  std::size_t odd = 0;
};

/// `beats` must number two or more, and outlive the result.
Rhythm rhythm_of(std::span<const std::uint32_t> beats, const LaunchSequence& sequence);

/// Whether nearly every stretch has one of the `host_turns`.
bool host_takes_part(const Rhythm& rhythm, const LaunchSequence& sequence);

/// The best of `rhythms` for each loop that holds half of the work, the outermost loop first. Among
/// equals, the earlier is taken.
std::vector<const Rhythm*> loops_among(std::span<const Rhythm> rhythms);

/// Which of `loops` makes the steps. That is the outermost, since a model's layers repeat too,
/// unless the host takes part in each turn of one within it, or that turns far more often than the
/// outer does: as tokens do within requests, and batches within epochs. Null if there is none.
const Rhythm* main_loop(std::span<const Rhythm* const> loops, const LaunchSequence& sequence);

}  // namespace perfgate
