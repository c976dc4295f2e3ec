#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

/// The spool: what a probe writes and the runner reads back on the same machine.
///
/// Each process writes one file, mapped into its memory, so that whatever it recorded survives
/// `_exit` and SIGKILL. The file is a row of equal chunks. The first holds the `FileHeader`; each
/// other belongs to one thread and holds records up to the first whose size is zero.
namespace perfgate::wire {

inline constexpr std::array<char, 8> k_magic{'P', 'G', 'S', 'P', 'O', 'O', 'L', '\n'};
inline constexpr std::uint32_t k_version = 3;
inline constexpr std::size_t k_chunk_size = std::size_t{64} * 1024;
inline constexpr std::size_t k_alignment = 8;
/// Longer text is cut, so that any record fits a chunk.
inline constexpr std::size_t k_max_text = 30'000;
inline constexpr const char* k_spool_extension = ".spool";
/// A process that cannot create its file leaves a folder named after the errno, with this ending.
inline constexpr const char* k_failure_extension = ".failed";

/// The folder to write to. Without it a probe does nothing.
inline constexpr const char* k_spool_variable = "PERFGATE_SPOOL";
/// How much of CUDA to record: one of the values below.
inline constexpr const char* k_cuda_variable = "PERFGATE_TRACE_CUDA";
/// The devices used and the profiler window, which costs nothing measurable.
inline constexpr const char* k_cuda_light = "light";
/// GPU work, and the driver calls that the metrics need.
inline constexpr const char* k_cuda_work = "work";
/// The same with every runtime call.
inline constexpr const char* k_cuda_all = "all";
/// No GPU work, but those driver calls, each launch, and the counters that the plan asks for.
inline constexpr const char* k_cuda_counters = "counters";

struct FileHeader {
  std::array<char, 8> magic = k_magic;
  std::uint32_t version = k_version;
  std::uint32_t process = 0;
  /// Chunks handed out, this one included.
  std::uint32_t chunks = 1;
  /// How many the file has grown to hold. Less than `chunks` if a thread died in between.
  std::uint32_t mapped_chunks = 1;
  /// Records that found no room, and the errno that said why.
  std::uint64_t unwritten = 0;
  std::int32_t error = 0;
  std::uint32_t padding = 0;
};

enum class Type : std::uint16_t {
  name = 1,
  loss,
  cuda_start,
  cuda_end,
  device,
  call,
  kernel,
  copy,
  memset,
  memory,
  range,
  os_call,
  launch,
  caveat,
  rank,
  tensors,
  // Those of `stack_records.hpp`.
  place,
  stack,
  placed_call,
  host_sample,
  module_name,
  graph_node,
  no_stacks,
};

/// Starts each record, and is written last. The body follows, then any text, then padding.
struct Head {
  Type type{};
  /// Of the whole record without its padding.
  std::uint16_t size = 0;
  std::uint32_t thread = 0;
};

/// Times are nanoseconds of CLOCK_REALTIME.
using Time = std::int64_t;

/// Gives `id` the text that follows, within this file.
struct Name {
  static constexpr Type k_type = Type::name;
  std::uint32_t id = 0;
};

/// Something went unrecorded. The text that follows gives details.
struct Loss {
  static constexpr Type k_type = Type::loss;
  enum class Kind : std::uint32_t {
    no_cupti,
    other_profiler,
    cupti_error,
    dropped,
    untimed,
    stuck,
    counters_forbidden,
    counters_busy,
    counters_unsupported,
    unknown_counter,
    conditional_node,
  };
  Kind kind{};
  std::uint32_t count = 0;
};

/// Something that spoils a figure only together with other records, which the reader weighs.
struct Caveat {
  static constexpr Type k_type = Type::caveat;
  enum class Kind : std::uint32_t {
    /// The kernel whose name follows can launch others, which CUPTI does not trace.
    launches_kernels,
    /// The same for graphs.
    launches_graphs,
    /// The process has a graph that may rightly run nothing on the GPU.
    silent_graph,
    /// CUPTI does not report migrations of managed memory, for the reason that follows.
    no_migrations,
    /// The process has such memory.
    managed_memory,
  };
  Kind kind{};
};

/// The process initialised CUDA.
struct CudaStart {
  static constexpr Type k_type = Type::cuda_start;
  std::int32_t driver_version = 0;
  /// Whether CUPTI was asked for the work that its calls launch.
  std::uint32_t traces_work = 1;
};

/// A launcher numbered the process. The text that it gave follows.
struct Rank {
  static constexpr Type k_type = Type::rank;
};

/// The process is exiting, and all of CUPTI's buffers have been written.
struct CudaEnd {
  static constexpr Type k_type = Type::cuda_end;
  Time time = 0;
};

/// A device that the process created a context on. Its name follows.
struct Device {
  static constexpr Type k_type = Type::device;
  std::uint32_t ordinal = 0;
  std::array<std::uint8_t, 16> uuid{};
};

struct Call {
  static constexpr Type k_type = Type::call;
  Time start = 0;
  Time end = 0;
  std::uint32_t correlation = 0;
  std::uint16_t name = 0;
  /// It succeeded and was not captured into a graph, so any work that it asked for will run.
  std::uint16_t took_effect = 0;
};

struct Work {
  Time start = 0;
  Time end = 0;
  std::uint32_t device = 0;
  std::uint32_t stream = 0;
  std::uint32_t correlation = 0;
  std::uint32_t graph = 0;
};

struct Kernel {
  static constexpr Type k_type = Type::kernel;
  Work work;
  std::uint32_t name = 0;
  std::uint32_t graph_node = 0;
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint16_t, 3> block{};
  std::uint16_t registers = 0;
  std::uint32_t static_shared = 0;
  std::uint32_t dynamic_shared = 0;
};

/// A kernel that a counter run launched. If it was profiled, a double follows for each of the
/// plan's counters.
struct Launch {
  static constexpr Type k_type = Type::launch;
  Time time = 0;
  std::uint32_t device = 0;
  std::uint32_t name = 0;
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  std::uint32_t dynamic_shared = 0;
  /// A bit for each of the plan's ranges that was open.
  std::uint32_t phase = 0;
  std::uint32_t waits_for_peers = 0;
};

/// The kinds are CUPTI's numbers, which other profilers' files use too.
struct Copy {
  static constexpr Type k_type = Type::copy;
  Work work;
  std::uint64_t bytes = 0;
  std::uint8_t copy_kind = 0;
  std::uint8_t source_kind = 0;
  std::uint8_t destination_kind = 0;
  /// More than one for a batch.
  std::uint32_t count = 1;
};

struct Memset {
  static constexpr Type k_type = Type::memset;
  Work work;
  std::uint64_t bytes = 0;
};

/// Something happened to device memory. The reader works out how much the process then holds.
struct Memory {
  static constexpr Type k_type = Type::memory;
  enum class Kind : std::uint32_t {
    /// `bytes` at `address`, for the context `owner`. A graph's memory has no address.
    allocated,
    freed,
    /// A `__device__` variable, whose `owner` is `k_variables`.
    loaded,
    /// All that `owner` held on the device is gone.
    dropped,
    /// The pool `owner` served a request, and holds `bytes`.
    pool_used,
    /// It holds `bytes`, if it is a pool of device memory at all.
    pool_trimmed,
    // The calls for virtual memory, on the physical memory whose handle is `owner`.
    created,
    retained,
    released,
    mapped,
    unmapped,
  };
  /// No context has this id.
  static constexpr std::uint64_t k_variables = ~std::uint64_t{0};

  Time time = 0;
  std::uint64_t bytes = 0;
  std::uint64_t address = 0;
  std::uint64_t owner = 0;
  std::uint32_t device = 0;
  Kind kind{};
};

/// The bytes that the process's tensors now take on a device.
struct Tensors {
  static constexpr Type k_type = Type::tensors;
  Time time = 0;
  std::uint64_t bytes = 0;
  std::uint32_t device = 0;
  std::uint32_t padding = 0;
};

/// One NVTX call. The domain's name follows, then the range's. The reader pairs the edges, so the
/// probe keeps no state that a fork or an abrupt exit could spoil.
struct Range {
  static constexpr Type k_type = Type::range;
  enum class Edge : std::uint16_t { push, pop, start, end, mark };
  Time time = 0;
  /// Pairs a `start` with its `end`.
  std::uint32_t id = 0;
  Edge edge{};
  std::uint16_t domain_size = 0;
};

/// Time in a call of the C library. Its name follows.
struct OsCall {
  static constexpr Type k_type = Type::os_call;
  Time start = 0;
  Time end = 0;
};

constexpr std::size_t padded(std::size_t size) {
  return (size + k_alignment - 1) / k_alignment * k_alignment;
}

}  // namespace perfgate::wire
