#include "framework/model/trace.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "framework/model/cupti_codes.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

/// When each of `kernels` counts as launched.
std::vector<Nanos> launch_times(std::vector<Span> calls, std::vector<Kernel> kernels) {
  Trace trace{.kernels = std::move(kernels), .calls = std::move(calls)};
  finish(trace);
  std::vector<Nanos> times;
  times.reserve(trace.kernels.size());
  for (const Kernel& kernel : trace.kernels) {
    times.push_back(launch_time(trace, kernel));
  }
  return times;
}

Span call_at(Nanos time, ProcessId process, std::uint32_t correlation) {
  return {.time = {time, time}, .process = process, .correlation = correlation};
}

Kernel kernel_at(Nanos time, ProcessId process, std::uint32_t correlation) {
  return {{.time = {time, time}, .process = process, .correlation = correlation}};
}

TEST(Launches, AreFoundByProcessAndCorrelationInAnyOrder) {
  EXPECT_EQ(launch_times({call_at(3ns, 1, 6), call_at(2ns, 2, 5), call_at(1ns, 1, 5)},
                         {kernel_at(40ns, 1, 5), kernel_at(30ns, 1, 5), kernel_at(20ns, 2, 5),
                          kernel_at(10ns, 1, 6)}),
            (std::vector{3ns, 2ns, 1ns, 1ns}));
}

TEST(Launches, FallBackToTheStartOfTheWork) {
  EXPECT_EQ(launch_times({call_at(1ns, 1, 0), call_at(2ns, 1, 5)},
                         {kernel_at(10ns, 1, 0), kernel_at(20ns, 1, 6), kernel_at(30ns, 2, 5)}),
            (std::vector{10ns, 20ns, 30ns}));
}

TEST(Launches, AreToldApartWhenAProcessIdIsUsedTwice) {
  EXPECT_EQ(launch_times({call_at(1ns, 1, 1), call_at(50ns, 1, 1)},
                         {kernel_at(10ns, 1, 1), kernel_at(60ns, 1, 1)}),
            (std::vector{1ns, 50ns}));
}

TEST(WorkSummary, OfNoWorkHasNoSpan) {
  Trace trace{.calls = {call_at(1ns, 1, 5)}};
  finish(trace);
  EXPECT_EQ(trace.work, WorkSummary());
}

TEST(WorkSummary, CoversEveryKindOfWork) {
  Trace trace{.kernels = {{{.time = {20ns, 90ns}, .process = 1}},
                          {{.time = {30ns, 40ns}, .process = 1, .device = 1}}},
              .copies = {{{.time = {10ns, 15ns}, .process = 2, .device = 1}}},
              .memsets = {{{.time = {50ns, 60ns}, .process = 3}}},
              .graph_runs = {{{.time = {70ns, 80ns}, .process = 4}}}};
  finish(trace);
  EXPECT_EQ(trace.work.span, (Interval{10ns, 90ns}));
  const decltype(WorkSummary::places) places{{1, 0}, {1, 1}, {2, 1}, {3, 0}, {4, 0}};
  EXPECT_EQ(trace.work.places, places);
  EXPECT_EQ(trace.work.devices(), (std::set<DeviceId>{0, 1}));
}

TEST(WorkSummary, ListsOnlyTheThreadsWhoseCallsLaunchedWork) {
  const auto on_thread = [](ThreadId thread, Span call) {
    call.thread = thread;
    return call;
  };
  Trace trace{.kernels = {kernel_at(10ns, 1, 1), kernel_at(20ns, 1, 2), kernel_at(30ns, 2, 1),
                          kernel_at(40ns, 3, 1)},
              .calls = {on_thread(7, call_at(1ns, 1, 1)), on_thread(8, call_at(2ns, 1, 2)),
                        on_thread(9, call_at(3ns, 1, 3)), on_thread(8, call_at(4ns, 2, 1))}};
  finish(trace);
  const decltype(WorkSummary::launchers) launchers{{1, {7, 8}}, {2, {8}}};
  EXPECT_EQ(trace.work.launchers, launchers);
}

TEST(WorkSummary, FindsTheGreatestLeadOfWorkOverItsLaunch) {
  const auto lead = [](Nanos launched, Nanos started) {
    Trace trace{.kernels = {kernel_at(started, 1, 1), kernel_at(50ns, 1, 2)},
                .calls = {call_at(launched, 1, 1), call_at(52ns, 1, 2)}};
    finish(trace);
    return trace.work.greatest_lead;
  };
  EXPECT_EQ(lead(1ns, 10ns), 2ns);
  EXPECT_EQ(lead(17ns, 10ns), 7ns);
  EXPECT_EQ(lead(Nanos::max(), Nanos::min()), Nanos::max());
}

TEST(Names, KeepTheirIdsAmongManyOthers) {
  Names names;
  for (int round = 0; round < 2; ++round) {
    for (NameId id = 1; id <= 5000; ++id) {
      ASSERT_EQ(names.intern(std::to_string(id)), id);
      ASSERT_EQ(names.intern(""), 0);
    }
  }
  EXPECT_EQ(names.size(), 5001);
}

TEST(Trace, ListsAnEnclosingRangeFirst) {
  const Trace trace = TraceBuilder{}.range("inner", 0ns, 5ns).range("outer", 0ns, 9ns).build();
  EXPECT_EQ(trace.names[ranges_in(trace).at(0).name], "outer");
}

TEST(Trace, IsNamedAfterTheModelsThatDidWork) {
  Trace trace{.devices = {{0, "Display"}, {1, "B"}, {2, "B"}, {3, "A"}},
              .kernels = {{{.device = 1}}, {{.device = 2}}}};
  finish(trace);
  EXPECT_EQ(trace.environment.gpu, "B");
  trace.copies.push_back({{.device = 3}});
  finish(trace);
  EXPECT_EQ(trace.environment.gpu, "A + B");
}

TEST(CuptiCodes, GiveTheDirectionOfACopy) {
  using enum CopyKind;
  int code = 0;
  for (const CopyKind kind : {other, h2d, d2h, h2d, d2h, d2d, d2d, d2d, d2d, other, p2p, other}) {
    EXPECT_EQ(copy_kind_from_cupti(code), kind) << code;
    ++code;
  }
}

TEST(CuptiCodes, GiveTheHostSideOfACopy) {
  EXPECT_EQ(host_memory_from_cupti(CopyKind::h2d, 1, 3), HostMemory::pageable);
  EXPECT_EQ(host_memory_from_cupti(CopyKind::d2h, 3, 2), HostMemory::pinned);
  EXPECT_EQ(host_memory_from_cupti(CopyKind::d2h, 3, 0), HostMemory::unknown);
  EXPECT_EQ(host_memory_from_cupti(CopyKind::d2d, 0, 0), HostMemory::none);
}

TEST(Finish, TellsTheKindOfARangeByItsName) {
  const auto kind_of = [](std::string_view name) {
    return TraceBuilder().range(name, 0ns, 1ns).build().spans.at(0).kind;
  };
  EXPECT_EQ(kind_of("DataLoader.__next__"), SpanKind::data_wait);
  EXPECT_EQ(kind_of("Optimizer.step#SGD.step"), SpanKind::optimizer_step);
  EXPECT_EQ(kind_of("compile_fx (dynamo_timed)"), SpanKind::compile);
  EXPECT_EQ(kind_of("XlaCompile:#module=jit_step#"), SpanKind::compile);
  EXPECT_EQ(kind_of("XlaPass:#name=dce,module=jit_step,program_id=7#"), SpanKind::compile);
  EXPECT_EQ(kind_of("XlaModule:#hlo_module=jit_step,program_id=7#"), SpanKind::range);
  EXPECT_EQ(kind_of("triton.autotune"), SpanKind::autotune);
  EXPECT_EQ(kind_of("Optimizer.steps"), SpanKind::range);
  EXPECT_EQ(kind_of(""), SpanKind::range);
  EXPECT_EQ(TraceBuilder().mark("torch.compile", 0ns).build().spans.at(0).kind, SpanKind::mark);
}

TEST(Finish, KeepsTheLastRankThatAProcessHad) {
  const Trace trace =
      TraceBuilder().process(9).rank(1).process(4).rank(2).process(9).rank(3).build();
  EXPECT_EQ(trace.processes, (std::vector<Process>{{4, 2}, {9, 3}}));
  EXPECT_EQ(rank_of(trace, 9), 3);
  EXPECT_EQ(rank_of(trace, 5), std::nullopt);
}

}  // namespace
}  // namespace perfgate::test
