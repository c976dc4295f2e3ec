// Programs of the frameworks that people gate, unmodified.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <iostream>

#include "framework/formats/trace_file.hpp"
#include "tests/gpu/gpu_test.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

class GpuProgram : public GpuTest {
 protected:
  /// Expects it to print the same under the probe as alone, and the trace to be whole.
  Trace trace_of(std::string_view program) const {
    const std::string command = fmt::format(
        "env XLA_PYTHON_CLIENT_PREALLOCATE=false python3 $SOURCE/tests/gpu/programs/{}.py",
        program);
    // Alone first, which fills the caches of compilers that tune by launching.
    const Outcome alone = box.sh(command);
    const Outcome traced = box.sh("perfgate profile -o t.trace -- " + command);
    EXPECT_THAT(alone.out, testing::HasSubstr("result ")) << alone;
    EXPECT_EQ(traced.out, alone.out);
    EXPECT_EQ(traced.code, 0) << traced;
    Trace trace = read_trace(box / "t.trace");
    std::cout << fmt::format("{}: {} kernels, {} copies, {} ranges\n", program,
                             trace.kernels.size(), trace.copies.size(), ranges_in(trace).size());
    EXPECT_TRUE(trace.losses.empty());
    return trace;
  }
};

template <typename Event>
std::ptrdiff_t count_named(const Trace& trace, const std::vector<Event>& events,
                           std::string_view part) {
  return std::ranges::count_if(events, [&](const Event& event) {
    return trace.names[event.name].find(part) != std::string::npos;
  });
}

TEST_F(GpuProgram, PyTorchEager) {
  NEEDS("torch");
  const Trace trace = trace_of("eager");
  EXPECT_EQ(count_named(trace, trace.kernels, "tanh_kernel"), 20);
  EXPECT_EQ(count_named(trace, trace.kernels, "tanh_backward"), 20);
  EXPECT_EQ(count_named(trace, ranges_in(trace), "Optimizer.step"), 20);
}

TEST_F(GpuProgram, TorchCompileWithCudaGraphs) {
  NEEDS("torch");
  const Trace trace = trace_of("compiled_graphs");
  // The first call warms up outside the graph.
  EXPECT_EQ(value_of(trace, "graph_launch_count"), 49);
  std::vector<Kernel> replayed = trace.kernels;
  std::erase_if(replayed, [](const Kernel& kernel) { return kernel.graph == 0; });
  EXPECT_EQ(count_named(trace, replayed, "triton_poi_fused"), 49);
}

TEST_F(GpuProgram, HuggingFaceGeneration) {
  NEEDS("transformers");
  const Trace trace = trace_of("generation");
  // For each of 20 tokens, two in each of two layers, and a last one.
  EXPECT_EQ(count_named(trace, trace.kernels, "layer_norm"), 100);
}

TEST_F(GpuProgram, Jax) {
  NEEDS("jax");
  const Trace trace = trace_of("with_jax");
  EXPECT_EQ(count_named(trace, trace.kernels, "add_fusion"), 100);
}

TEST_F(GpuProgram, CuPy) {
  NEEDS("cupy");
  const Trace trace = trace_of("with_cupy");
  EXPECT_EQ(count_named(trace, trace.kernels, "wave"), 100);
}

TEST_F(GpuProgram, Triton) {
  NEEDS("triton");
  const Trace trace = trace_of("with_triton");
  EXPECT_EQ(count_named(trace, trace.kernels, "wave"), 100);
}

TEST_F(GpuProgram, NcclsRangesAreClosed) {
  NEEDS("torch");
  const Trace trace = trace_of("with_nccl");
  EXPECT_EQ(count_named(trace, ranges_in(trace), "ncclAllReduce"), 10);
  Nanos last_end{};
  for (const Span& range : ranges_in(trace)) {
    if (trace.names[range.name] == "ncclAllReduce") {
      EXPECT_LE(std::exchange(last_end, range.time.end), range.time.start);
    }
  }
}

// Which of the two gets CUPTI's records depends on the version of PyTorch.
TEST_F(GpuProgram, TorchProfilerLeavesTheTraceWholeOrInvalid) {
  NEEDS("torch");
  const Outcome outcome = box.sh(
      "perfgate profile -o t.trace -- python3 $SOURCE/tests/gpu/programs/with_torch_profiler.py");
  std::cout << outcome;
  EXPECT_THAT(outcome.out, testing::HasSubstr("result 0.0"));
  const Trace trace = read_trace(box / "t.trace");
  if (trace.losses.empty()) {
    EXPECT_EQ(count_named(trace, trace.kernels, "sin_kernel"), 300);
  } else {
    EXPECT_THAT(trace.losses.front().remedy, testing::HasSubstr("torch.profiler"));
  }
}

}  // namespace
}  // namespace perfgate::test
