#include "framework/importers/common/profiler_trace.hpp"

#include <gmock/gmock.h>

#include <chrono>
#include <functional>
#include <string>

#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Trace checked(const TraceBuilder& builder) {
  Trace trace = builder.build();
  drop_untimed_work(trace);
  finish_profiler_trace(trace);
  return trace;
}

std::string losses_of(const TraceBuilder& builder) {
  std::string causes;
  for (const Problem& loss : checked(builder).losses) {
    causes += loss.cause + ";";
  }
  return causes;
}

/// 300 calls, 100 us apart. Those from `first` up to `last` have no kernel.
TraceBuilder lacking(int first, int last, const char* call = "cudaLaunchKernel") {
  TraceBuilder builder;
  for (int i = 0; i < 300; ++i) {
    builder.call(call, i * 100us, i * 100us + 5us);
    if (i < first || i >= last) {
      builder.kernel("k", i * 100us + 10us, i * 100us + 90us);
    }
  }
  return builder;
}

TraceBuilder synced(TraceBuilder builder, const char* call = "cudaDeviceSynchronize") {
  builder.call(call, 30ms, 32ms);
  return builder;
}

TEST(LostKernels, AreCountedAtTheStartInTheMiddleAndAtTheEnd) {
  EXPECT_EQ(losses_of(synced(lacking(0, 0))), "");
  EXPECT_EQ(losses_of(lacking(0, 4)), "the file lacks the kernels of 4 of its 300 launch calls;");
  EXPECT_THAT(losses_of(lacking(150, 151)), HasSubstr(" 1 of its 300"));
  EXPECT_THAT(losses_of(lacking(293, 300)), HasSubstr(" 7 of its 300"));
}

TEST(LostKernels, AFewAtTheEdgesAreNoneUnlessASyncShowsThatTheyRan) {
  EXPECT_EQ(losses_of(lacking(0, 3)), "");
  EXPECT_EQ(losses_of(lacking(294, 300)), "");
  EXPECT_THAT(losses_of(synced(lacking(299, 300))), HasSubstr(" 1 of its 300"));
  EXPECT_THAT(losses_of(synced(lacking(299, 300), "cudaStreamSynchronize")), HasSubstr(" 1 of"));
  EXPECT_EQ(losses_of(synced(lacking(299, 300), "cudaEventSynchronize")), "");
}

TEST(LostKernels, NearTheEndOneStreamMayBeHeldUpWhileAnotherGoesOn) {
  EXPECT_THAT(losses_of(lacking(290, 292)), HasSubstr(" 2 of its 300"));
  EXPECT_EQ(losses_of(lacking(290, 292).stream(9).launch("k", 30ms, 31ms, 32ms)), "");
  EXPECT_THAT(losses_of(lacking(90, 92).stream(9).launch("k", 30ms, 31ms, 32ms)),
              HasSubstr(" 2 of its 301"));
}

TEST(LostKernels, ACaptureCutFromARunMayLeaveAsMuchQueuedAsItFound) {
  TraceBuilder builder = lacking(280, 300);
  builder.no_launch();
  for (int i = 1; i <= 20; ++i) {
    builder.kernel("earlier", -i * 100us, -i * 100us + 80us);
  }
  Trace trace = builder.build();
  for (std::uint32_t i = 0; i < 20; ++i) {
    trace.kernels[i].correlation = 1000 + i;
  }
  EXPECT_EQ(lost_kernels(trace), std::nullopt);
  EXPECT_THAT(losses_of(lacking(280, 300)), HasSubstr(" 20 of its 300"));
}

TEST(LostKernels, LaunchesIntoAGraphCaptureRunNothing) {
  const auto captured = [](Nanos begin, Nanos end) {
    TraceBuilder builder = synced(lacking(100, 200));
    builder.thread(5).call("cudaStreamBeginCapture", begin, begin + 1us);
    return losses_of(builder.call("cudaStreamEndCapture", end, end + 1us));
  };
  EXPECT_EQ(captured(9990us, 19'990us), "");
  EXPECT_THAT(captured(9990us, 14'990us), HasSubstr(" 50 of its 250"));
  EXPECT_EQ(losses_of(lacking(0, 100).call("cudaStreamEndCapture", 9990us, 9991us)), "");
  EXPECT_EQ(losses_of(lacking(200, 300).call("cudaStreamBeginCapture", 19'990us, 19'991us)), "");
}

TEST(LostKernels, OneGraphMayBeEmptyButNotARunOfThem) {
  EXPECT_EQ(losses_of(synced(lacking(150, 151, "cudaGraphLaunch"))), "");
  EXPECT_THAT(losses_of(lacking(150, 153, "cudaGraphLaunch")), HasSubstr(" 3 of its 300"));
}

TEST(LostKernels, ADriverCallWithinALaunchIsNoSecondOne) {
  EXPECT_EQ(losses_of(synced(lacking(0, 0).call("cuLaunchKernel", 15'001us, 15'004us))), "");
}

TEST(LostKernels, AKernelWithoutAnIdMayBeAnyLaunchs) {
  EXPECT_EQ(losses_of(lacking(150, 151).no_launch().kernel("k", 15'010us, 15'090us)), "");
}

TEST(LostKernels, OneProcessCanLoseAllOfItsOwn) {
  EXPECT_THAT(losses_of(lacking(0, 0).process(2).call("cudaLaunchKernel", 1us, 2us)),
              HasSubstr(" 1 of its 301"));
}

/// Ten kernels that start 100 us apart.
TraceBuilder lasting(const std::function<Nanos(int)>& length) {
  TraceBuilder builder;
  for (int i = 0; i < 10; ++i) {
    builder.launch("k", i * 1us, (i + 1) * 100us, (i + 1) * 100us + length(i));
  }
  return builder;
}

TraceBuilder one_lasting(int which, Nanos length) {
  return lasting([&](int i) { return i == which ? length : 90us; });
}

TEST(ImpossibleTimes, WorkThatOutlastsLaterWorkOfItsStreamIsCutShort) {
  EXPECT_EQ(losses_of(one_lasting(2, 500us)),
            "1 GPU operation outlasted later work of the same stream;");
  EXPECT_THAT(losses_of(one_lasting(8, 2s)), HasSubstr("outlasted later work"));
  const Trace trace = checked(one_lasting(2, 2s));
  EXPECT_EQ(trace.kernels[2].time.duration(), 100us);
  EXPECT_EQ(trace.work.span->end, 1090us);
}

TEST(ImpossibleTimes, DependentLaunchesMayOverlapByAnyAmount) {
  EXPECT_EQ(losses_of(lasting([](int) { return 104us; })), "");
  EXPECT_EQ(losses_of(lasting([](int) { return 50ms; })), "");
  EXPECT_EQ(losses_of(one_lasting(2, 250us)), "");
}

TEST(ImpossibleTimes, OtherStreamsGraphNodesAndMigrationsRunAlongside) {
  TraceBuilder builder;
  builder.call("cudaGraphLaunch", 0us, 1us).kernel("long", 10us, 1s).kernel("short", 20us, 30us);
  builder.no_launch().copy(CopyKind::h2d, 4096, 40us, 50us, HostMemory::none);
  EXPECT_EQ(losses_of(builder.stream(9).launch("k", 2us, 60us, 70us)), "");
  EXPECT_THAT(losses_of(builder.stream(7).launch("k", 3us, 80us, 90us)), HasSubstr("outlasted"));
}

TEST(ImpossibleTimes, WorkEndsBeforeTheSyncThatWaitedForIt) {
  const auto ending = [](Nanos length, const char* sync) {
    return one_lasting(9, length).call(sync, 20us, 1100us);
  };
  EXPECT_THAT(losses_of(ending(1s, "cudaDeviceSynchronize")), HasSubstr("outlasted a sync"));
  EXPECT_EQ(checked(ending(1s, "cudaStreamSynchronize")).kernels[9].time.end, 1100us);
  // The clocks differ a little.
  EXPECT_EQ(losses_of(ending(600us, "cudaDeviceSynchronize")), "");
}

TEST(ImpossibleTimes, ASyncMayHaveBeenForAnotherStreamOrDevice) {
  const auto running = [](DeviceId device) {
    return TraceBuilder{}.device(device).launch("k", 0us, 10us, 1s);
  };
  EXPECT_EQ(losses_of(running(0).call("cudaStreamSynchronize", 20us, 25us)), "");
  EXPECT_EQ(losses_of(running(1).call("cudaDeviceSynchronize", 20us, 25us)), "");
  EXPECT_EQ(losses_of(running(0)
                          .device(1)
                          .launch("k", 1us, 10us, 9ms)
                          .call("cudaDeviceSynchronize", 20us, 9ms)),
            "");
}

TEST(ImpossibleTimes, ZeroIsNoTimeOnAClockThatIsOlderThanTheRecording) {
  EXPECT_EQ(losses_of(TraceBuilder{}.kernel("k", 0us, 5us).kernel("k", 1s, 2s)), "");
  EXPECT_EQ(losses_of(TraceBuilder{}.kernel("k", 0us, 5us).kernel("k", 48h, 49h)),
            "1 GPU operation had no valid timestamps;");
}

TEST(ImpossibleTimes, WorkFollowsItsLaunch) {
  EXPECT_EQ(losses_of(TraceBuilder{}.launch("k", 10ms, 8ms, 9ms)), "");
  EXPECT_THAT(losses_of(TraceBuilder{}.launch("k", 10s, 8s, 9s)), HasSubstr("before its launch"));
}

}  // namespace
}  // namespace perfgate::test
