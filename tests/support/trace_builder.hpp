#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/trace.hpp"

namespace perfgate::test {

/// A node of a stack, for `TraceBuilder::stack`.
struct StackNode {
  Context::Kind kind{};
  std::string name;
  std::string file;
  std::uint32_t line = 0;
};

StackNode in_frame(std::string function, std::string file, std::uint32_t line);
StackNode in_module(std::string path);
StackNode in_operator(std::string name);

/// Builds traces event by event, as if the probe had recorded them on an "Example GPU".
class TraceBuilder {
 public:
  TraceBuilder();

  /// Replaces what the source watched for, which is at first all but `Activity::process`.
  TraceBuilder& captured(Activities activities);

  /// These apply to the events that follow.
  TraceBuilder& process(ProcessId id);
  TraceBuilder& thread(ThreadId id);
  TraceBuilder& device(DeviceId id);
  TraceBuilder& stream(std::uint32_t id);
  TraceBuilder& shape(const LaunchShape& shape);
  /// Of the calls and host samples, outermost first. The trace then has `Activity::stacks`.
  TraceBuilder& stack(const std::vector<StackNode>& nodes);

  /// A CUDA call, which is the launch of the operations that follow it.
  TraceBuilder& call(std::string_view name, Nanos start, Nanos end);
  /// The operations that follow have no launch record, like those before the first call.
  TraceBuilder& no_launch();
  /// A launch call of 1 ns at `launched`, and its kernel.
  TraceBuilder& launch(std::string_view name, Nanos launched, Nanos start, Nanos end);
  TraceBuilder& kernel(std::string_view name, Nanos start, Nanos end);
  TraceBuilder& copy(CopyKind kind, std::optional<std::uint64_t> bytes, Nanos start, Nanos end,
                     HostMemory host_memory = HostMemory::pinned);
  TraceBuilder& memset(std::uint64_t bytes, Nanos start, Nanos end);
  TraceBuilder& graph_run(Nanos start, Nanos end);
  TraceBuilder& range(std::string_view name, Nanos start, Nanos end);
  TraceBuilder& mark(std::string_view name, Nanos time);
  /// One in the probe's own domain.
  TraceBuilder& own_mark(std::string_view name, Nanos time);
  TraceBuilder& os_call(std::string_view name, Nanos start, Nanos end);
  /// Host samples.
  TraceBuilder& running(Nanos start, Nanos end);
  TraceBuilder& blocked(Nanos start, Nanos end);
  /// Of the current process.
  TraceBuilder& rank(int rank);
  TraceBuilder& memory(std::int64_t bytes, Nanos time);
  /// A level of tensor memory. The trace then has `Activity::tensors`.
  TraceBuilder& tensors(std::uint64_t bytes, Nanos time);
  TraceBuilder& usage(const ProcessUsage& usage);

  Trace build() const;

 private:
  Operation operation(Nanos start, Nanos end) const;
  Span span(SpanKind kind, std::string_view name, Nanos start, Nanos end);

  Trace trace_;
  ProcessId process_ = 100;
  ThreadId thread_ = 100;
  DeviceId device_ = 0;
  std::uint32_t stream_ = 7;
  std::uint32_t correlation_ = 0;
  ContextId stack_ = 0;
  LaunchShape shape_{.grid = {1, 1, 1}, .block = {32, 1, 1}, .registers = 16};
};

/// Copies of what `ranges_of` and `spans_of` show, for indexing and matching. The first leaves out
/// Python's garbage collections, which come when they will.
std::vector<Span> ranges_in(const Trace& trace);
std::vector<Span> spans_in(const Trace& trace, SpanKind kind);

}  // namespace perfgate::test
