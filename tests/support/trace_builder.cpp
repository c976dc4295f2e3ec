#include "tests/support/trace_builder.hpp"

#include "probes/wire/markers.hpp"

namespace perfgate::test {

StackNode in_frame(std::string function, std::string file, std::uint32_t line) {
  return {Context::Kind::frame, std::move(function), std::move(file), line};
}

StackNode in_module(std::string path) {
  return {.kind = Context::Kind::module, .name = std::move(path)};
}

StackNode in_operator(std::string name) {
  return {.kind = Context::Kind::framework_operator, .name = std::move(name)};
}

TraceBuilder::TraceBuilder() {
  trace_.captured = {Activity::kernels, Activity::copies, Activity::calls, Activity::memory,
                     Activity::ranges};
  trace_.devices = {{.id = 0, .name = "Example GPU"}};
}

TraceBuilder& TraceBuilder::captured(Activities activities) {
  trace_.captured = activities;
  return *this;
}

TraceBuilder& TraceBuilder::process(ProcessId id) {
  process_ = id;
  return *this;
}

TraceBuilder& TraceBuilder::thread(ThreadId id) {
  thread_ = id;
  return *this;
}

TraceBuilder& TraceBuilder::device(DeviceId id) {
  device_ = id;
  return *this;
}

TraceBuilder& TraceBuilder::stream(std::uint32_t id) {
  stream_ = id;
  return *this;
}

TraceBuilder& TraceBuilder::shape(const LaunchShape& shape) {
  shape_ = shape;
  return *this;
}

TraceBuilder& TraceBuilder::stack(const std::vector<StackNode>& nodes) {
  trace_.captured.add(Activity::stacks);
  stack_ = 0;
  for (const auto& [kind, name, file, line] : nodes) {
    stack_ = trace_.contexts.intern(
        {stack_, kind, trace_.names.intern(name), trace_.names.intern(file), line});
  }
  return *this;
}

TraceBuilder& TraceBuilder::call(std::string_view name, Nanos start, Nanos end) {
  correlation_ = static_cast<std::uint32_t>(trace_.calls.size() + 1);
  trace_.calls.emplace_back(span(wire::classify_call(name), name, start, end)).correlation =
      correlation_;
  return *this;
}

TraceBuilder& TraceBuilder::no_launch() {
  correlation_ = 0;
  return *this;
}

TraceBuilder& TraceBuilder::launch(std::string_view name, Nanos launched, Nanos start, Nanos end) {
  return call("cuLaunchKernel", launched, launched + Nanos(1)).kernel(name, start, end);
}

TraceBuilder& TraceBuilder::kernel(std::string_view name, Nanos start, Nanos end) {
  trace_.kernels.push_back(
      {operation(start, end), trace_.names.intern(name), trace_.shapes.intern(shape_)});
  return *this;
}

TraceBuilder& TraceBuilder::copy(CopyKind kind, std::optional<std::uint64_t> bytes, Nanos start,
                                 Nanos end, HostMemory host_memory) {
  trace_.copies.push_back({operation(start, end), kind, host_memory, bytes});
  return *this;
}

TraceBuilder& TraceBuilder::memset(std::uint64_t bytes, Nanos start, Nanos end) {
  trace_.memsets.push_back({operation(start, end), bytes});
  return *this;
}

TraceBuilder& TraceBuilder::graph_run(Nanos start, Nanos end) {
  trace_.graph_runs.push_back({operation(start, end)});
  return *this;
}

TraceBuilder& TraceBuilder::range(std::string_view name, Nanos start, Nanos end) {
  trace_.spans.push_back(span(SpanKind::range, name, start, end));
  return *this;
}

TraceBuilder& TraceBuilder::mark(std::string_view name, Nanos time) {
  trace_.spans.push_back(span(SpanKind::mark, name, time, time));
  return *this;
}

TraceBuilder& TraceBuilder::own_mark(std::string_view name, Nanos time) {
  mark(name, time);
  trace_.spans.back().domain = trace_.names.intern(wire::k_own_domain);
  return *this;
}

TraceBuilder& TraceBuilder::os_call(std::string_view name, Nanos start, Nanos end) {
  trace_.spans.push_back(span(SpanKind::os_call, name, start, end));
  return *this;
}

TraceBuilder& TraceBuilder::running(Nanos start, Nanos end) {
  trace_.spans.push_back(span(SpanKind::running, "", start, end));
  return *this;
}

TraceBuilder& TraceBuilder::blocked(Nanos start, Nanos end) {
  trace_.spans.push_back(span(SpanKind::blocked, "", start, end));
  return *this;
}

TraceBuilder& TraceBuilder::rank(int rank) {
  trace_.processes.push_back({process_, rank});
  return *this;
}

TraceBuilder& TraceBuilder::memory(std::int64_t bytes, Nanos time) {
  trace_.memory.push_back({time, process_, device_, bytes});
  return *this;
}

TraceBuilder& TraceBuilder::tensors(std::uint64_t bytes, Nanos time) {
  trace_.captured.add(Activity::tensors);
  trace_.tensor_levels.push_back({time, process_, device_, bytes});
  return *this;
}

TraceBuilder& TraceBuilder::usage(const ProcessUsage& usage) {
  trace_.captured.add(Activity::process);
  trace_.usage = usage;
  return *this;
}

Trace TraceBuilder::build() const {
  Trace trace = trace_;
  finish(trace);
  return trace;
}

Operation TraceBuilder::operation(Nanos start, Nanos end) const {
  return {.time = {start, end},
          .process = process_,
          .device = device_,
          .stream = stream_,
          .correlation = correlation_};
}

Span TraceBuilder::span(SpanKind kind, std::string_view name, Nanos start, Nanos end) {
  Span span{{start, end}, process_, thread_, trace_.names.intern(name), kind};
  span.context = is_cuda_call(kind) || is_host_sample(kind) ? stack_ : 0;
  return span;
}

std::vector<Span> ranges_in(const Trace& trace) {
  auto ranges = std::views::filter(ranges_of(trace), [](const Span& range) {
    return range.kind != SpanKind::garbage_collection;
  });
  return {ranges.begin(), ranges.end()};
}

std::vector<Span> spans_in(const Trace& trace, SpanKind kind) {
  auto spans = spans_of(trace, kind);
  return {spans.begin(), spans.end()};
}

}  // namespace perfgate::test
