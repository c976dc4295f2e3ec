#include "framework/sampling/measurement_builder.hpp"

#include <gtest/gtest.h>

#include "framework/sampling/sampler.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using Light = std::optional<std::vector<double>>;

/// A window of 1000 ns whose GPU is busy for 400, in which the range "launch" waits for nothing.
TraceBuilder traced_run(Nanos work_ends = 900ns) {
  TraceBuilder trace;
  trace.usage({.cpu_time = 70ns}).range("window", 0ns, 1000ns).range("launch", 0ns, 100ns);
  trace.launch("k", 10ns, work_ends - 400ns, work_ends);
  return trace;
}

Trace light_run(Nanos length, const std::string& gpu = "Example GPU") {
  Trace trace = TraceBuilder()
                    .captured({Activity::ranges})
                    .usage({.cpu_time = 50ns})
                    .range("window", 0ns, length)
                    .range("launch", 0ns, 80ns)
                    .build();
  trace.devices = {{0, gpu}};
  return trace;
}

Measurement built(const TraceBuilder& traced, const std::vector<Trace>& light,
                  std::string_view window = "nvtx:window") {
  Workload workload;
  workload.window = parse_window(window);
  workload.budgets = {{"wall_time", {Scope::Kind::range, "launch"}}};
  Sampler sampler(workload, {});
  MeasurementBuilder builder;
  builder.add(RunKind::traced, sampler.sample(RunKind::traced, traced.build()));
  for (const Trace& trace : light) {
    builder.add(RunKind::light, sampler.sample(RunKind::light, trace));
  }
  EXPECT_EQ(sampler.provenance().gpu, "example-gpu");
  return builder.build();
}

Light light_of(const Measurement& run, std::string_view metric, const Scope& scope = {}) {
  return find_series(run, metric, scope)->light;
}

TEST(LightRuns, GiveWallTimeAndWithTracedBusyTimeIdle) {
  const auto run = built(traced_run(), {light_run(800ns), light_run(300ns)});
  EXPECT_EQ(light_of(run, "wall_time"), (Light{{800, 300}}));
  EXPECT_EQ(light_of(run, "gpu_idle_fraction"), (Light{{0.5, 0}}));
  EXPECT_EQ(find_series(run, "wall_time")->samples, std::vector<double>{1000});
  EXPECT_EQ(light_of(run, "kernel_time"), std::nullopt);
}

TEST(LightRuns, DoNotServeWhereWorkIsStillInFlight) {
  const auto run = built(traced_run(), {light_run(800ns)});
  EXPECT_EQ(light_of(run, "wall_time", {Scope::Kind::range, "launch"}), std::nullopt);
  EXPECT_EQ(light_of(built(traced_run(1010ns), {}), "wall_time"), Light(std::in_place));
  EXPECT_EQ(light_of(built(traced_run(1100ns), {}), "wall_time"), std::nullopt);
}

TEST(LightRuns, DoNotTimeStepsWhoseHostRunsAheadThoughTheWindowEndsInASync) {
  const auto steps_launched_every = [](Nanos period) {
    TraceBuilder trace;
    trace.range("window", 0ms, 51ms);
    for (int step = 0; step < 5; ++step) {
      trace.launch("k", step * period, step * 10ms + 1ms, step * 10ms + 9ms);
      trace.range("Optimizer.step#SGD", step * period + 1us, (step + 1) * period);
    }
    return built(trace, {});
  };
  EXPECT_EQ(light_of(steps_launched_every(10ms), "step_time"), Light(std::in_place));
  EXPECT_EQ(light_of(steps_launched_every(1ms), "step_time"), std::nullopt);
  EXPECT_EQ(light_of(steps_launched_every(1ms), "wall_time"), Light(std::in_place));
}

TEST(LightRuns, ServeOnlyTheProcessFiguresInTheWindowAll) {
  const auto run = built(traced_run(), {light_run(800ns)}, "all");
  EXPECT_EQ(light_of(run, "wall_time"), std::nullopt);
  EXPECT_EQ(light_of(run, "gpu_idle_fraction"), std::nullopt);
  EXPECT_EQ(light_of(run, "cpu_time"), Light(std::vector<double>{50}));
}

TEST(LightRuns, ServeTheProfilerWindowOnlyIfItIsStopped) {
  TraceBuilder trace = traced_run();
  trace.call("cuProfilerStart", 1ns, 2ns).call("cuCtxSynchronize", 20ns, 950ns);
  EXPECT_EQ(light_of(built(trace, {}, "profiler"), "wall_time"), std::nullopt);
  trace.call("cuProfilerStop", 960ns, 961ns);
  EXPECT_EQ(light_of(built(trace, {}, "profiler"), "wall_time"), Light(std::in_place));
}

TEST(LightRuns, OnAnotherGpuAreInvalid) {
  EXPECT_THROW(built(traced_run(), {light_run(800ns, "Other GPU")}), InvalidRun);
}

TEST(MeasurementBuilder, KeepsNoWholeRunFromBeforeTurnsAndNoTurnsThatWereVoided) {
  MeasurementBuilder builder;
  const auto times_after = [&](double time, Sample sample) {
    sample.add(subject_of(Scope{}), "wall_time", time);
    builder.add(RunKind::traced, sample);
    const Measurement all = builder.build();
    return find_series(all, "wall_time")->samples;
  };
  EXPECT_EQ(times_after(1, {}), std::vector{1.0});
  EXPECT_EQ(times_after(2, {.turn_steps = 3}), std::vector{2.0});
  EXPECT_EQ(times_after(3, {.turn_steps = 3}), (std::vector{2.0, 3.0}));
  EXPECT_EQ(times_after(4, {.voids_turns = true}), std::vector{4.0});
  EXPECT_EQ(times_after(5, {.voids_turns = true}), (std::vector{4.0, 5.0}));
  EXPECT_TRUE(builder.build().turns.empty());
}

}  // namespace
}  // namespace perfgate::test
