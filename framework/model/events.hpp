#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>

#include "framework/model/intervals.hpp"
#include "probes/wire/span_kind.hpp"

namespace perfgate {

/// An index into a trace's `Names`. Zero is the empty name.
using NameId = std::uint32_t;
/// An index into a trace's `Shapes`. Zero is that of a source which gives none.
using ShapeId = std::uint32_t;
/// An index into a trace's `Contexts`. Zero is the root.
using ContextId = std::uint32_t;
using ProcessId = std::uint32_t;
using ThreadId = std::uint32_t;
using DeviceId = std::uint32_t;
using SpanKind = wire::SpanKind;

inline constexpr std::uint32_t k_no_launch = std::numeric_limits<std::uint32_t>::max();
inline constexpr std::uint32_t k_no_kernel = k_no_launch;

/// What all work on a GPU has in common.
struct Operation {
  Interval time;
  ProcessId process = 0;
  DeviceId device = 0;
  std::uint32_t stream = 0;
  /// The CUDA graph that it is a node of, or zero.
  std::uint32_t graph = 0;
  /// Shared with the call that launched it, and unique within the process; zero if unknown.
  std::uint32_t correlation = 0;
  /// That call's index in `Trace::calls`. `finish` derives it from `correlation`.
  std::uint32_t launch = k_no_launch;

  bool operator==(const Operation&) const = default;
};

struct Dim3 {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t z = 0;

  auto operator<=>(const Dim3&) const = default;
};

/// How a kernel was launched. A grid of zeros means that the source does not say.
struct LaunchShape {
  Dim3 grid;
  Dim3 block;
  /// For each thread.
  std::uint32_t registers = 0;
  /// Bytes of shared memory for each block.
  std::uint32_t static_shared = 0;
  std::uint32_t dynamic_shared = 0;

  auto operator<=>(const LaunchShape&) const = default;
};

struct Kernel : Operation {
  /// As the source gives it, mangled or not.
  NameId name = 0;
  ShapeId shape = 0;
  /// Its node within `graph`.
  std::uint32_t graph_node = 0;
  /// The index in `Trace::kernels` of the one before it in its stream, if it started before that
  /// had ended, as under programmatic dependent launch. `finish` derives it.
  std::uint32_t awaited = k_no_kernel;

  bool operator==(const Kernel&) const = default;
};

/// The values are stored in traces.
enum class CopyKind : std::uint8_t { other, h2d, d2h, d2d, p2p };

/// The host side of a copy. The values are stored in traces.
enum class HostMemory : std::uint8_t { unknown, none, pageable, pinned };

struct Copy : Operation {
  CopyKind kind = CopyKind::other;
  HostMemory host_memory = HostMemory::unknown;
  /// Some profilers record no size.
  std::optional<std::uint64_t> bytes;
  /// A batch of copies is recorded as one, with their time and bytes together.
  std::uint32_t count = 1;

  bool operator==(const Copy&) const = default;
};

struct Memset : Operation {
  std::optional<std::uint64_t> bytes;

  bool operator==(const Memset&) const = default;
};

/// One launch of a graph that was traced as a whole, so that its nodes are not listed.
struct GraphRun : Operation {
  bool operator==(const GraphRun&) const = default;
};

/// A stretch of a host thread.
struct Span {
  Interval time;
  ProcessId process = 0;
  /// For a range, the one that opened it.
  ThreadId thread = 0;
  NameId name = 0;
  /// A source need only say `range` of a range: `finish` tells the finer kind by its name.
  SpanKind kind = SpanKind::call;
  /// No span has both, and there can be millions.
  union {
    /// Of a CUDA call, which shares it with the work that it launched.
    std::uint32_t correlation = 0;
    /// Of a range or a mark.
    NameId domain;
  };
  ContextId context = 0;

  bool operator==(const Span& other) const {
    return time == other.time && process == other.process && thread == other.thread &&
           name == other.name && kind == other.kind && correlation == other.correlation &&
           context == other.context;
  }
};

static_assert(sizeof(Span) == 40 && sizeof(Kernel) == 56, "these two make up a trace's memory");

/// Device memory that was allocated, or released if `bytes` is negative.
struct MemoryChange {
  Nanos time{};
  ProcessId process = 0;
  DeviceId device = 0;
  std::int64_t bytes = 0;

  bool operator==(const MemoryChange&) const = default;
};

/// The bytes that one process's tensors take on one device, from `time` until its next level.
struct TensorLevel {
  Nanos time{};
  ProcessId process = 0;
  DeviceId device = 0;
  std::uint64_t bytes = 0;

  bool operator==(const TensorLevel&) const = default;
};

}  // namespace perfgate

template <>
struct std::hash<perfgate::LaunchShape> {
  std::size_t operator()(const perfgate::LaunchShape& shape) const noexcept {
    const auto& [grid, block, registers, static_shared, dynamic_shared] = shape;
    const auto join = [](std::size_t high, std::size_t low) { return high << 32U | low; };
    return join(grid.y, grid.x) + join(grid.z, block.x) * 1'000'003 +
           join(block.y, block.z) * 10'000'019 +
           join(registers + static_shared, dynamic_shared) * 100'000'007;
  }
};
