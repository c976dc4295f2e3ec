#include "framework/sampling/redefinitions.hpp"

#include <gmock/gmock.h>

#include "framework/sampling/sample_window.hpp"
#include "tests/support/measuring.hpp"

namespace perfgate::test {
namespace {

using testing::Contains;
using testing::IsEmpty;

std::set<std::string> redefined_by(const Trace& trace) {
  return redefined_in(select_window(trace, {}).value());
}

/// `kernels` of 10 us on one stream, the last of which starts `early`.
Trace stream_of(int kernels, Nanos early) {
  TraceBuilder builder;
  for (int index = 0; index < kernels; ++index) {
    builder.kernel("k", index * 10us - (index + 1 == kernels ? early : 0us), (index + 1) * 10us);
  }
  return builder.build();
}

TEST(Redefinitions, LeaveAnOrdinaryProgramAlone) {
  EXPECT_THAT(redefined_by(TraceBuilder{}
                               .call("cudaMemcpy", 0us, 2us)
                               .copy(CopyKind::h2d, 64, 1us, 2us)
                               .launch("k", 3us, 4us, 9us)
                               .call("cudaDeviceSynchronize", 4us, 10us)
                               .build()),
              IsEmpty());
}

TEST(Redefinitions, CoverWaitsMigrationsAndNewSyncs) {
  EXPECT_THAT(redefined_by(stream_of(2, 9us)), Contains("kernel_time"));
  EXPECT_THAT(
      redefined_by(TraceBuilder{}.copy(CopyKind::h2d, 64, 1us, 2us, HostMemory::none).build()),
      Contains("h2d_bytes"));
  EXPECT_THAT(redefined_by(TraceBuilder{}
                               .kernel("k", 0us, 5us)
                               .call("cudaExecutionCtxSynchronize", 1us, 6us)
                               .build()),
              Contains("sync_count"));
}

TEST(Redefinitions, CoverStepsThatQueueUp) {
  TraceBuilder trace;
  for (int step = 0; step < 5; ++step) {
    trace.launch("k", step * 10us, (step + 1) * 1ms, (step + 2) * 1ms);
    trace.range("Optimizer.step#SGD", step * 10us + 5us, step * 10us + 6us);
  }
  const Trace queued = trace.build();
  EXPECT_THAT(redefined_by(queued), IsEmpty());
  EXPECT_THAT(redefined_in(select_window(queued, parse_window("steps")).value()),
              testing::ElementsAre("step_time"));
}

TEST(Redefinitions, TakeOneSlightOverlapInThousandsForAJumpOfTheClock) {
  const Trace trace = stream_of(5000, 1us);
  EXPECT_EQ(own_time(trace, trace.kernels.back()), 11us);
  EXPECT_THAT(redefined_by(trace), IsEmpty());
}

TEST(ABlindSpot, LeavesItsMetricsUnmeasuredWithItsCause) {
  Trace trace = stream_of(2, 0us);
  trace.blind_spots.push_back({Activity::copies, "migrations were not traced"});
  Measurement run;
  add_window(run, select_window(trace, {}).value(), {});
  EXPECT_EQ(find_series(run, "h2d_bytes")->missing, "migrations were not traced");
  EXPECT_FALSE(has_samples(run, "h2d_bytes"));
  EXPECT_TRUE(has_samples(run, "kernel_time"));
}

}  // namespace
}  // namespace perfgate::test
