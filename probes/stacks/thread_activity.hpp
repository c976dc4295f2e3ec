#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "probes/stacks/python_frames.hpp"
#include "probes/wire/stack_records.hpp"

namespace perfgate::probe {

/// A PyTorch operator or backward function that a thread is in.
struct OpenOperator {
  CallSite caller;
  wire::PlaceId place = 0;
  /// Of a backward function: its forward operator's stack, which stands in for all outside it.
  wire::StackId forward = 0;
};

/// What the sampler needs to know of a thread. It takes copies, by `read_safely`.
struct ThreadActivity {
  static constexpr std::size_t k_most_operators = 8;

  Address python_state = 0;
  std::size_t depth = 0;
  std::array<OpenOperator, k_most_operators> operators{};

  /// The outermost first.
  std::span<const OpenOperator> open() const {
    return std::span(operators).first(std::min(depth, k_most_operators));
  }
};

}  // namespace perfgate::probe
