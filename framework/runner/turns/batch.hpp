#pragma once

#include <random>
#include <span>
#include <string>
#include <vector>

#include "framework/runner/turns/first_run.hpp"
#include "framework/sampling/run_order.hpp"

namespace perfgate {

/// The runs that are to be alive together: one of each side for each of `orders`.
struct Batch {
  /// Empty if they are better taken one by one.
  std::vector<RunOrder> orders;
  /// Each side's first run, with the hold that these are to have.
  std::vector<FirstRun> sides;
  /// About how long each round will take, with its part of their start-up.
  Nanos each{};
  /// Whether the first of them is only a control, whose runs take all their steps in one turn.
  bool has_control = false;
  /// The rounds that turns need beyond those that were wanted, in this batch or the next.
  std::size_t added_rounds = 0;
  /// If turns were wanted in vain, a phrase.
  std::string why_no_turns;
};

/// The first few of `wanted`: as many as are worth taking and fit the machine. Where two do not fit
/// in the GPU, they wait before they use it.
Batch plan_batch(std::span<const RunOrder> wanted, std::vector<FirstRun> sides);

/// For each side, the indices into its bounds at which it hands over to the other.
using Turns = std::vector<std::vector<std::size_t>>;

/// One for each, of all its steps.
Turns single_turns(std::span<const FirstRun> sides);

/// All have as many. Their lengths vary, so that no rhythm of the program keeps step with them.
Turns draw_turns(std::span<const FirstRun> sides, std::mt19937& random);

}  // namespace perfgate
