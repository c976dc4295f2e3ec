#pragma once

#include <cstddef>
#include <span>

#include "framework/model/sample.hpp"

namespace perfgate {

/// A run that the loop means to ask each side for.
struct RunOrder {
  enum class Need {
    /// Whatever the runs before it show.
    certain,
    /// If they are like those so far.
    likely,
    possible,
  };

  RunKind kind{};
  Need need = Need::possible;
  /// Whether host times are judged from it, between two sides.
  bool in_turns = false;
};

/// How many of `wanted`, which are in order of need, to take before the next look at the checks.
/// That is the certain ones, or else the likely ones, but at least `cheap`: so many cost no more
/// than coming back for them would.
std::size_t worth_taking(std::span<const RunOrder> wanted, std::size_t cheap);

}  // namespace perfgate
