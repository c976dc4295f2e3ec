#pragma once

#include <cstdint>

#include "probes/wire/records.hpp"

/// What the spool also holds in a run with stacks.
namespace perfgate::wire {

/// Set to ask for them.
inline constexpr const char* k_stacks_variable = "PERFGATE_TRACE_STACKS";

/// Ids hold within a file, and zero is none. Threads number the same place or stack differently.
using PlaceId = std::uint32_t;
using StackId = std::uint32_t;

/// One level of a stack. Its name follows, then its file.
struct Place {
  static constexpr Type k_type = Type::place;
  enum class Kind : std::uint32_t { python_frame, native_frame, module, framework_operator };
  /// Of a module in memory, or of a native call within its file.
  std::uint64_t address = 0;
  /// When it was first seen.
  Time time = 0;
  PlaceId id = 0;
  Kind kind{};
  std::uint32_t line = 0;
  std::uint32_t name_size = 0;
};

/// The stack `outer`, whose id is smaller, with one more place.
struct Stack {
  static constexpr Type k_type = Type::stack;
  StackId id = 0;
  StackId outer = 0;
  PlaceId place = 0;
};

/// Written in place of a `Call`.
struct PlacedCall {
  static constexpr Type k_type = Type::placed_call;
  Call call;
  StackId stack = 0;
};

struct HostSample {
  static constexpr Type k_type = Type::host_sample;
  /// The time that it stands for.
  Time start = 0;
  Time end = 0;
  std::uint32_t thread = 0;
  StackId stack = 0;
  std::uint32_t is_running = 0;
};

/// The module at `address` has the path that follows, or else has just been freed. A module is
/// named some time after it was first seen.
struct ModuleName {
  static constexpr Type k_type = Type::module_name;
  std::uint64_t address = 0;
  Time time = 0;
  std::uint32_t is_freed = 0;
};

/// A node of a graph was captured from a call with `stack`, or else was cloned from `original`.
/// The upper half of CUPTI's id for a node is that of its graph.
struct GraphNode {
  static constexpr Type k_type = Type::graph_node;
  std::uint64_t id = 0;
  std::uint64_t original = 0;
  StackId stack = 0;
};

/// The process has no stacks, for the reason that follows.
struct NoStacks {
  static constexpr Type k_type = Type::no_stacks;
  std::uint32_t padding = 0;
};

}  // namespace perfgate::wire
