#include "tests/support/arbitrary_trace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

template <typename Number>
Number pick(Number below) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<Number>(0, below));
}

std::string pick_name() {
  return *rc::gen::element<std::string>("gemm", "_Z6reducePKfPfb", "void k<float, 2>(float*, int)",
                                        "a \"quoted\", name\\", "=1+1", "line\nbreak", "größe");
}

void add_event(TraceBuilder& builder, Nanos start) {
  const Nanos end = start + Nanos(pick(5'000'000));
  const auto bytes = pick(std::uint64_t{1} << 40U);
  const auto launch = [&](const char* call) {
    pick(4) == 0 ? builder.no_launch() : builder.call(call, start - Nanos(900), start - Nanos(7));
  };
  switch (pick(8)) {
    case 0:
      launch("cudaMemcpyAsync");
      builder.copy(*rc::gen::element(CopyKind::h2d, CopyKind::d2h), bytes, start, end,
                   *rc::gen::element(HostMemory::pageable, HostMemory::pinned));
      break;
    case 1:
      launch("cuMemcpyAsync");
      builder.copy(*rc::gen::element(CopyKind::d2d, CopyKind::p2p), bytes, start, end,
                   HostMemory::none);
      break;
    case 2:
      launch("cudaMemsetAsync");
      builder.memset(bytes, start, end);
      break;
    case 3:
      launch("cudaGraphLaunch");
      builder.graph_run(start, end);
      break;
    case 4: builder.call(*rc::gen::element("cudaMalloc", "cuStreamSynchronize"), start, end); break;
    case 5:
      pick(3) == 0 ? builder.mark(pick_name(), start) : builder.range(pick_name(), start, end);
      break;
    default:
      launch("cudaLaunchKernel");
      builder
          .shape(
              {{1 + pick(1U << 30U), 2, 1}, {1 + pick(1024U), 1, 1}, pick(256U), pick(48'000U), 0})
          .kernel(pick_name(), start, end);
  }
}

}  // namespace

Trace arbitrary_trace() {
  TraceBuilder builder;
  const Nanos origin(*rc::gen::element<std::int64_t>(1000, 1'790'000'000'123'456'789));
  for (int left = pick(40); left > 0; --left) {
    builder.process(100 + pick(2U))
        .thread(4'000'000 + pick(3U))
        .device(pick(2U))
        .stream(7 + pick(3U));
    add_event(builder, origin + Nanos(pick(std::int64_t{20'000'000})));
  }
  return builder.build();
}

std::vector<std::string> event_lines(const Trace& trace) {
  std::vector<std::string> lines;
  const auto add_work = [&](const Operation& work, const std::string& what) {
    lines.push_back(fmt::format("{} to {} process {} device {} stream {} launched {}: {}",
                                work.time.start.count(), work.time.end.count(), work.process,
                                work.device, work.stream, launch_time(trace, work).count(), what));
  };
  const auto add_host = [&](const std::vector<Span>& events, const char* what) {
    for (const Span& event : events) {
      lines.push_back(fmt::format("{} to {} process {} thread {}: {} {}", event.time.start.count(),
                                  event.time.end.count(), event.process, event.thread, what,
                                  trace.names[event.name]));
    }
  };
  for (const Kernel& kernel : trace.kernels) {
    const auto& [grid, block, registers, fixed, sized] = trace.shapes[kernel.shape];
    add_work(kernel,
             fmt::format("kernel {} {}x{}x{} {}x{}x{} {} {}", trace.names[kernel.name], grid.x,
                         grid.y, grid.z, block.x, block.y, block.z, registers, fixed + sized));
  }
  for (const Copy& copy : trace.copies) {
    add_work(copy, fmt::format("copy {} {} {}", static_cast<int>(copy.kind),
                               static_cast<int>(copy.host_memory), copy.bytes.value_or(-1)));
  }
  for (const Memset& memset : trace.memsets) {
    add_work(memset, fmt::format("memset {}", memset.bytes.value_or(-1)));
  }
  for (const GraphRun& graph : trace.graph_runs) {
    add_work(graph, "graph");
  }
  add_host(trace.calls, "call");
  add_host(spans_in(trace, SpanKind::os_call), "OS call");
  add_host(ranges_in(trace), "range");
  add_host(spans_in(trace, SpanKind::mark), "mark");
  std::ranges::sort(lines);
  return lines;
}

}  // namespace perfgate::test
