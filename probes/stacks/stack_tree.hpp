#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "probes/stacks/thread_activity.hpp"

namespace perfgate::probe {

/// Gives stacks their ids, and writes each stack and place to the spool once. For one thread.
class StackTree {
 public:
  /// Each operator goes below the frame that called it. Nothing if a frame has no code.
  std::optional<wire::StackId> stack_of(const PythonFrames& frames,
                                        std::span<const OpenOperator> operators);

  /// `outer` with a native frame more, which will return to `address`.
  wire::StackId with_native_frame(wire::StackId outer, Address address);

  wire::PlaceId operator_place(std::string_view name);

 private:
  /// A place as it is seen in memory.
  struct Sight {
    wire::Place::Kind kind{};
    std::uint32_t lifetime = 0;
    Address object = 0;
    Address position = 0;

    bool operator==(const Sight&) const = default;
  };

  struct Descent {
    wire::StackId outer = 0;
    Sight sight;

    bool operator==(const Descent&) const = default;
  };

  struct Taken {
    Descent descent;
    wire::StackId inner = 0;
    /// The index of the one that was last asked for after it.
    std::uint32_t next = 0;
  };

  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
    using std::hash<std::string_view>::operator();
    std::size_t operator()(const Sight& sight) const noexcept {
      return sight.object * 31 + sight.position + sight.lifetime;
    }
    std::size_t operator()(const Descent& descent) const noexcept {
      return (*this)(descent.sight) + std::size_t{descent.outer} * 1'000'003;
    }
  };

  /// Stands for a stack, or a place, with a frame that has no code.
  static constexpr std::uint32_t k_unreadable = ~std::uint32_t{0};

  wire::StackId descend(const Descent& descent);
  /// Its index in `taken_`, which is zero if it leads to an unreadable frame.
  std::uint32_t index_of(const Descent& descent);
  /// Zero for one that is left out of stacks.
  wire::PlaceId place_of(const Sight& sight);

  std::unordered_map<Sight, wire::PlaceId, Hash> places_;
  std::unordered_map<std::string, wire::PlaceId, Hash, std::equal_to<>> operators_;
  /// A program repeats itself, so the next descent is mostly found by `Taken::next`, which is the
  /// neighbour in memory. The map costs several cache misses.
  std::vector<Taken> taken_{Taken{.inner = k_unreadable}};
  std::unordered_map<Descent, std::uint32_t, Hash> indices_;
  std::uint32_t last_taken_ = 0;
  /// The last descent at each depth, since a stack mostly starts as the one before it did.
  std::array<Taken, 256> recent_;
};

}  // namespace perfgate::probe
