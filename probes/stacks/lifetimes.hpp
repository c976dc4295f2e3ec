#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "probes/stacks/safe_read.hpp"

namespace perfgate::probe {

/// Tells apart the objects that have had one address, without a lock. Addresses share counters, so
/// an object may at worst be taken for a new one.
class Lifetimes {
 public:
  /// Differs from what it was before any `end` of that address.
  std::uint32_t of(Address object) const {
    return ended_[place_of(object)].load(std::memory_order_relaxed);
  }

  void end(Address object) { ended_[place_of(object)].fetch_add(1, std::memory_order_relaxed); }

 private:
  static constexpr unsigned k_bits = 12;

  static std::size_t place_of(Address object) {
    return object * 0x9E37'79B9'7F4A'7C15 >> (64 - k_bits);
  }

  std::array<std::atomic<std::uint32_t>, std::size_t{1} << k_bits> ended_{};
};

/// Of Python's code objects and PyTorch's modules.
inline constinit Lifetimes lifetimes;

}  // namespace perfgate::probe
