#include "framework/sampling/sample_window.hpp"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "framework/trace/unmatched_scopes.hpp"
#include "framework/trace/validity.hpp"
#include "tests/support/measurements.hpp"
#include "tests/support/measuring.hpp"

namespace perfgate::test {
namespace {

using Values = std::vector<double>;

Measurement sampled(const std::vector<TraceBuilder>& processes, const Scope& scope = {},
                    const Window& window = {}) {
  Measurement run;
  for (const TraceBuilder& process : processes) {
    const Trace trace = process.build();
    add_window(run, valid_window(trace, window), std::vector{scope, scope});
  }
  return run;
}

/// "cause | remedy", or "valid".
std::string objection(const Trace& trace, std::string_view window) {
  try {
    valid_window(trace, parse_window(window));
  } catch (const InvalidRun& invalid) {
    return invalid.problem().cause + " | " + invalid.problem().remedy;
  }
  return "valid";
}

TEST(Sample, IsInvalidWithLosses) {
  Trace trace = TraceBuilder{}.kernel("k", 0ns, 1ns).build();
  trace.losses.push_back({"3 records were lost", "free memory"});
  EXPECT_EQ(objection(trace, "all"), "3 records were lost | free memory");
}

TEST(Sample, SaysIfRangesWereNotRecorded) {
  const Trace trace = TraceBuilder{}.captured({Activity::kernels}).kernel("k", 0ns, 1ns).build();
  EXPECT_THAT(objection(trace, "nvtx:measure"), testing::HasSubstr("recorded without ranges"));
  EXPECT_THAT(unopened_window(trace, parse_window("steps")).remedy,
              testing::HasSubstr("recorded without ranges"));
}

TEST(Sample, HasNoFigureForAGlobThatWholeGraphsMayAlsoMatch) {
  const Scope scope{Scope::Kind::kernel, "gemm"};
  const auto run = sampled({TraceBuilder{}.kernel("gemm", 0ns, 1ns).graph_run(2ns, 9ns)}, scope);
  EXPECT_THAT(find_series(run, "kernel_time", scope)->missing,
              testing::HasSubstr("--cuda-graph-trace node"));
}

TEST(Sample, OfACounterRunHasNoWallTime) {
  const auto run = sampled({TraceBuilder{}.captured({Activity::counters}).range("r", 0ns, 9ns)}, {},
                           parse_window("nvtx:r"));
  EXPECT_FALSE(has_samples(run, "wall_time"));
}

TEST(Sample, IsInvalidIfItsWindowNeverOpened) {
  const Trace trace = TraceBuilder{}.range("measure", 0ns, 9ns).kernel("k", 0ns, 1ns).build();
  EXPECT_EQ(objection(trace, "nvtx:mesure"),
            "the window 'nvtx:mesure' never opened | did you mean 'measure'?");
  EXPECT_THAT(objection(trace, "profiler"), testing::HasSubstr("call cudaProfilerStart()"));
}

TEST(Sample, IsInvalidWithoutGpuWorkWhereSomeIsExpected) {
  TraceBuilder trace;
  trace.range("w", 10ns, 20ns).launch("before", 5ns, 12ns, 15ns);
  EXPECT_THAT(objection(trace.build(), "nvtx:w"),
              testing::StartsWith("no GPU work was recorded in the window 'nvtx:w'"));
  EXPECT_EQ(objection(trace.captured({Activity::ranges}).build(), "nvtx:w"), "valid");
}

TEST(Sample, HasNoSeriesForWhatWasNotCaptured) {
  const auto run = sampled({TraceBuilder{}.captured({}).usage({.lifetime = {0ns, 9ns}})});
  using testing::Key;
  EXPECT_THAT(run.find(subject_of(Scope{}))->figures, testing::Contains(Key("peak_rss")));
  for (const char* metric : {"kernel_time", "sync_count", "data_wait_time", "gpu_energy"}) {
    EXPECT_EQ(find_series(run, metric), nullptr) << metric;
  }
}

TEST(Sample, AddsOneValueForEachProcess) {
  const Scope scope{Scope::Kind::kernel, "k"};
  const auto run =
      sampled({TraceBuilder{}.kernel("k", 0ns, 5ns), TraceBuilder{}.kernel("k", 0ns, 7ns)}, scope);
  EXPECT_EQ(run.runs, 2);
  EXPECT_EQ(find_series(run, "kernel_time", scope)->samples, (Values{5, 7}));
  EXPECT_EQ(find_series(run, "sync_count")->samples, (Values{0, 0}));
  EXPECT_EQ(find_series(run, "sync_count", scope), nullptr);
}

TEST(Sample, SaysWhyAScopeMatchesNothing) {
  TraceBuilder trace;
  trace.range("warmup", 0ns, 5ns).range("w", 10ns, 20ns).kernel("_Z6reducePf", 10ns, 11ns);
  const auto why = [&](std::string_view text) {
    const Scope scope = *parse_scope(text);
    const Series series =
        *find_series(sampled({trace}, scope, parse_window("nvtx:w")), "kernel_count", scope);
    return series.samples.empty() ? series.missing : "measured";
  };
  EXPECT_EQ(why("kernel:reduse"),
            "no kernel in the window matches 'reduse'; did you mean 'reduce'?");
  EXPECT_EQ(why("range:forward"),
            "no range in the window matches 'forward'; expected one of: w, warmup");
  EXPECT_EQ(why("range:warmup"),
            "no range in the window matches 'warmup'; it opens only outside the window");
}

TEST(Sample, LeavesAFigureUnmeasuredIfAnyProcessLacksIt) {
  const Scope scope{Scope::Kind::kernel, "k"};
  const TraceBuilder with = TraceBuilder{}.kernel("k", 0ns, 5ns);
  const TraceBuilder without = TraceBuilder{}.captured({Activity::kernels}).kernel("x", 0ns, 5ns);
  for (const auto& run : {sampled({without, with}, scope), sampled({with, without, with}, scope)}) {
    EXPECT_EQ(find_series(run, "kernel_time", scope)->samples, Values{});
    EXPECT_EQ(*find_series(run, "sync_count"), (Series{.missing = "some runs did not record it"}));
  }
}

TEST(Sample, SummarisesEachKernelWithItsHeaviestShape) {
  const LaunchShape light{.grid = {1, 1, 1}};
  const LaunchShape heavy{.grid = {9, 1, 1}, .registers = 32};
  TraceBuilder first;
  first.shape(light).kernel("b", 0ns, 1ns).kernel("b", 1ns, 2ns).shape(heavy).kernel("b", 2ns, 7ns);
  const auto run = sampled({first, TraceBuilder{}.shape(light).kernel("a", 0ns, 4ns)});
  const std::span<const Record> kernels = run.all(subjects::k_kernel);
  Record of_two_shapes = kernel_record("b", {7, 0}, {3, 0}, heavy);
  of_two_shapes.facts[k_all_registers] = "0-32";
  EXPECT_THAT(std::vector(kernels.begin(), kernels.end()),
              testing::ElementsAre(kernel_record("a", {0, 4}, {0, 1}, light), of_two_shapes));
}

TEST(Sample, TakesTheSmallestOfShapesThatAreEquallyHeavy) {
  TraceBuilder trace;
  for (const std::uint32_t blocks : {5, 2, 9}) {
    trace.stream(blocks).shape({.grid = {blocks, 1, 1}}).kernel("k", 0ns, 1ns);
  }
  EXPECT_EQ(
      parse_launch_shape(sampled({trace}).find({subjects::k_kernel, "k"})->fact(k_shape)).grid.x,
      2);
}

TEST(SampleWindow, SaysThatXlasPoolIsNotWhatTheProgramUses) {
  const auto remark_with = [](const char* range) {
    const Trace trace = TraceBuilder().range(range, 0us, 9us).memory(100, 1us).build();
    return figure_of(*find_metric("peak_gpu_memory"), select_window(trace, {}).value()).remark;
  };
  EXPECT_EQ(remark_with("step"), "");
  EXPECT_NE(remark_with("XlaModule:#hlo_module=jit_step#").find("peak_tensor_memory"),
            std::string::npos);
}

}  // namespace
}  // namespace perfgate::test
