#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "framework/runner/turns/first_run.hpp"

namespace perfgate {

/// How many rounds, of one run a side, can be alive at once.
struct Room {
  std::size_t rounds = 0;
  /// What there is too little of for more: "the GPU's memory".
  std::string limit;
};

/// On this machine, as it is now.
Room room_for(std::span<const FirstRun> sides);

}  // namespace perfgate
