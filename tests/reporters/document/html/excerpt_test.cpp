#include <gmock/gmock.h>

#include "framework/gate/judge.hpp"
#include "framework/sampling/sampler.hpp"
#include "framework/trace/timeline_excerpt.hpp"
#include "tests/reporters/document/html/pages.hpp"

namespace perfgate {
namespace {

using namespace std::chrono_literals;
using test::illustration_of;
using test::TraceBuilder;
using testing::ElementsAre;

std::vector<std::string> lanes_of(const Illustration& timeline) {
  std::vector<std::string> lanes;
  for (const Excerpt::Lane& lane : timeline.excerpt->lanes) {
    lanes.push_back(lane.title + ":");
    for (const Excerpt::Bar& bar : lane.bars) {
      lanes.back() +=
          " " + timeline.excerpt->names.at(bar.name) + "@" + std::to_string(bar.time.start.count());
    }
  }
  return lanes;
}

TEST(Excerpt, ShowsTheStepOfMedianLengthInsideTheWindowFromWhenTheOneBeforeIsDone) {
  const Trace trace = TraceBuilder()
                          .range("ProfilerStep#0", 0ns, 5ns)
                          .range("ProfilerStep#1", 5ns, 10ns)
                          .range("measure", 10ns, 200ns)
                          .range("ProfilerStep#2", 10ns, 100ns)
                          .range("ProfilerStep#3", 100ns, 110ns)
                          .range("ProfilerStep#4", 110ns, 140ns)
                          .kernel("before", 101ns, 105ns)
                          .kernel("across", 108ns, 112ns)
                          .copy(CopyKind::h2d, 1, 120ns, 125ns)
                          .kernel("after", 140ns, 150ns)
                          .build();
  const Illustration timeline =
      illustrate(select_window(trace, {.kind = Window::Kind::nvtx, .pattern = "measure"}).value());
  EXPECT_EQ(timeline.excerpt->step, 3);
  EXPECT_EQ(timeline.excerpt->steps, 3);
  EXPECT_EQ(timeline.excerpt->length, 28ns);
  EXPECT_THAT(lanes_of(timeline),
              ElementsAre("GPU 0 stream 7: copy to device@8", "thread 100 ranges: measure@-102",
                          "thread 100 ranges: ProfilerStep#4@-2"));
}

TEST(Excerpt, ShowsTheWindowWithoutStepsAndTellsProcessesApart) {
  const Illustration timeline = illustration_of(
      TraceBuilder().kernel("a", 10ns, 20ns).process(200).kernel("b", 15ns, 40ns).build());
  EXPECT_EQ(timeline.excerpt->steps, 0);
  EXPECT_EQ(timeline.excerpt->grain, 0ns);
  EXPECT_THAT(lanes_of(timeline),
              ElementsAre("pid 100 GPU 0 stream 7: a@0", "pid 200 GPU 0 stream 7: b@5"));
}

TEST(Excerpt, PutsTheLongestOfWorkThatStartsTogetherFirst) {
  const Trace trace = TraceBuilder()
                          .kernel("short", 0ns, 2ns)
                          .memset(1, 0ns, 9ns)
                          .copy(CopyKind::p2p, 1, 0ns, 5ns)
                          .graph_run(5ns, 7ns)
                          .build();
  EXPECT_THAT(
      lanes_of(illustration_of(trace)),
      ElementsAre("GPU 0 stream 7: memset@0", "GPU 0 stream 7: copy between devices@0 graph@5",
                  "GPU 0 stream 7: short@0"));
}

TEST(Excerpt, IsAbsentIfNothingRan) {
  EXPECT_EQ(illustration_of(TraceBuilder().build()).excerpt, nullptr);
}

TEST(Excerpt, MergesShortNeighboursAndLosesNone) {
  const Illustration timeline = test::whole_illustration_of(test::many_kernels(250'000));
  const std::vector<Excerpt::Bar>& bars = timeline.excerpt->lanes.at(0).bars;
  std::size_t events = 0;
  Nanos longest{};
  for (const Excerpt::Bar& bar : bars) {
    events += bar.events;
    longest = std::max(longest, bar.time.duration());
  }
  EXPECT_EQ(events, 250'000);
  EXPECT_LE(bars.size(), k_most_excerpt_bars);
  EXPECT_LE(longest, timeline.excerpt->grain);
}

TEST(Excerpt, CountsEventsForWhichThereIsNoLane) {
  TraceBuilder builder;
  for (std::uint32_t stream = 0; stream < k_most_excerpt_lanes + 3; ++stream) {
    builder.stream(stream).kernel("k", 0ns, 10ns);
  }
  const Illustration timeline = test::whole_illustration_of(builder.build());
  EXPECT_EQ(timeline.excerpt->lanes.size(), k_most_excerpt_lanes);
  EXPECT_EQ(timeline.excerpt->left_out, 3);
}

TEST(Excerpt, OfTheLastTracedRunReachesTheReportAndIsNoPartOfEquality) {
  const Workload workload;
  Sampler sampler(workload, {});
  Measurement run;
  for (const char* kernel : {"first", "last"}) {
    run.add(sampler.sample(RunKind::traced, TraceBuilder().kernel(kernel, 0ns, 10ns).build()));
  }
  EXPECT_THAT(lanes_of(judge({}, {nullptr, run}, {}).illustration),
              ElementsAre("GPU 0 stream 7: last@0"));
  const Measurement illustrated = run;
  run.illustration = {};
  EXPECT_TRUE(run == illustrated);
}

}  // namespace
}  // namespace perfgate
