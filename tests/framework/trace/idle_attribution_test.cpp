#include "framework/trace/idle_attribution.hpp"

#include <gtest/gtest.h>

#include "tests/support/arbitrary_trace.hpp"
#include "tests/support/device_times.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using Parts = std::map<std::string, std::int64_t>;

/// Nanoseconds by "cause" or "cause in range".
Parts idle_parts(const Trace& trace) {
  const TraceView view = select_window(trace, {}).value();
  const Phases phases(view);
  Parts parts;
  for (const auto& [part, amount] : split_idle(view, phases).parts) {
    const auto [device, cause, phase] = part;
    parts[std::string(k_idle_cause_names.of(cause)) +
          (phase == 0 ? "" : " in " + phases.name(phase))] += amount.time.count();
  }
  return parts;
}

TEST(IdleSplit, FollowsTheThreadThroughAGap) {
  TraceBuilder builder;
  builder.launch("first", 0ns, 0ns, 100ns).call("cudaStreamSynchronize", 50ns, 101ns);
  builder.range("DataLoader.__next__", 101ns, 103ns)
      .call("cudaMalloc", 103ns, 107ns)
      .call("cuModuleLoad", 107ns, 115ns);
  builder.range("step 12", 131ns, 400ns).launch("second", 163ns, 227ns, 300ns);
  builder.call("cudaMemcpy", 290ns, 450ns)
      .copy(CopyKind::h2d, 8, 428ns, 440ns, HostMemory::pageable);
  const Trace trace = builder.os_call("read", 104ns, 131ns).build();
  EXPECT_EQ(idle_parts(trace), (Parts{{"sync", 1},
                                      {"data", 2},
                                      {"allocation", 4},
                                      {"loading", 8},
                                      {"os", 16},
                                      {"host in step #", 32},
                                      {"launch in step #", 64},
                                      {"pageable_copy in step #", 100},
                                      {"pageable_copy", 28}}));
}

TEST(IdleSplit, AsksOtherThreadsOnlyIfTheyLaunch) {
  TraceBuilder trace;
  trace.thread(1)
      .launch("forward", 0ns, 0ns, 10ns)
      .range("backward", 10ns, 100ns)
      .call("cudaMalloc", 10ns, 30ns);
  trace.thread(3).range("DataLoader.__next__", 0ns, 100ns).range("prefetch", 20ns, 100ns);
  trace.thread(2).launch("gradient", 50ns, 55ns, 60ns);
  EXPECT_EQ(
      idle_parts(trace.build()),
      (Parts{{"allocation in backward", 20}, {"host in backward", 20}, {"launch in backward", 5}}));
}

TEST(IdleSplit, CallsTheGapBeforeQueuedWorkLaunching) {
  TraceBuilder trace;
  trace.launch("a", 0ns, 5ns, 10ns)
      .launch("b", 2ns, 13ns, 20ns)
      .call("cudaDeviceSynchronize", 4ns, 21ns);
  EXPECT_EQ(idle_parts(trace.build()), (Parts{{"launch", 3}}));
}

TEST(IdleSplit, IsTheSumOfThoseOfItsGaps) {
  EXPECT_TRUE(rc::check([] {
    const Trace trace = arbitrary_trace();
    const TraceView view = select_window(trace, {}).value();
    const Phases phases(view);
    std::vector<Gap> gaps;
    for_each_gap(view, [&](const Interval& gap, const GapEnd& end) { gaps.push_back({gap, end}); });
    std::ranges::reverse(gaps);
    IdleSplit rest = split_idle(view, phases);
    for (const IdleSplit& split : split_each(trace, phases, gaps)) {
      for (const auto& [part, amount] : split.parts) {
        rest.parts[part].time -= amount.time;
      }
    }
    for (const auto& [part, amount] : rest.parts) {
      RC_ASSERT(amount.time.count() == 0);
    }
  }));
}

TEST(IdleSplit, AddsUpToTheIdleTimeOfEachDevice) {
  EXPECT_TRUE(rc::check([] {
    const Trace trace = arbitrary_trace();
    for (const std::string_view window : {"all", "nvtx:*"}) {
      if (const std::optional<TraceView> view = select_window(trace, parse_window(window))) {
        std::map<DeviceId, Nanos> sums;
        for (const auto& [part, amount] : split_idle(*view, Phases(*view)).parts) {
          RC_ASSERT(amount.time.count() > 0);
          sums[std::get<0>(part)] += amount.time;
        }
        for (const auto& [device, time] : device_times(*view)) {
          RC_ASSERT(sums[device].count() == time.idle.length().count());
        }
      }
    }
  }));
}

}  // namespace
}  // namespace perfgate::test
