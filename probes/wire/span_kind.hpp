#pragma once

#include <cstdint>
#include <string_view>

namespace perfgate::wire {

/// What a host thread was doing. The values are stored in traces, so a new one goes at the end of
/// its group. `framework/model/span_roles.hpp` says what each means to the analysis.
enum class SpanKind : std::uint8_t {
  /// A call of the CUDA runtime or driver that is none of those below.
  call,
  launch,
  graph_launch,
  copy,
  memset,
  /// Waits for a device, a stream or an event.
  sync,
  /// Device memory or pinned host memory.
  alloc,
  free,
  /// Loads a module or a library.
  load,
  profiler_start,
  profiler_stop,

  /// A blocking call of the C library.
  os_call = 64,
  /// An NVTX mark, which has no duration.
  mark,

  /// An NVTX range that is none of those below, which are ranges too.
  range,
  /// A wait for a batch.
  data_wait,
  /// A loader's worker making one.
  data_fetch,
  optimizer_step,
  /// A step as PyTorch's profiler counts them.
  profiler_step,
  /// Tracing, compiling or capturing a function.
  compile,
  /// Trying out a kernel's configurations.
  autotune,
  /// A pass of Python's cycle collector, which stops every thread of its process.
  garbage_collection,
  /// Writing or reading a file, such as a checkpoint.
  file_io,

  /// A host sample: the time that it stands for, in which its thread was on a processor or ready
  /// for one. It has no name, and its context is the thread's stack. A thread's samples never
  /// overlap each other, but do overlap its calls and ranges.
  running = 240,
  /// The same for a thread that was asleep: in I/O, on a lock, or waiting for Python's GIL.
  blocked,
};

constexpr bool is_cuda_call(SpanKind kind) {
  return kind < SpanKind::os_call;
}

constexpr bool is_range(SpanKind kind) {
  return kind >= SpanKind::range && kind < SpanKind::running;
}

constexpr bool is_host_sample(SpanKind kind) {
  return kind >= SpanKind::running;
}

/// Whether such a call gives the GPU something to do.
constexpr bool asks_for_work(SpanKind kind) {
  return kind == SpanKind::launch || kind == SpanKind::graph_launch || kind == SpanKind::copy ||
         kind == SpanKind::memset;
}

/// `name` without its version and default-stream suffixes: "cudaMemcpy_ptds_v7000" is "cudaMemcpy".
std::string_view plain_call_name(std::string_view name);

/// The kind of a runtime or driver call. It goes by name, so that it holds for any CUDA version and
/// for other profilers' files.
SpanKind classify_call(std::string_view name);

}  // namespace perfgate::wire
