#include <gmock/gmock.h>

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/formats/measurement_json.hpp"
#include "framework/formats/report_json.hpp"
#include "framework/gate/judge.hpp"
#include "framework/trace/excerpt_row.hpp"
#include "tests/reporters/document/html/pages.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/measurements.hpp"

namespace perfgate {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string baseline_with(const Illustration& illustration) {
  Measurement run = test::steady({{"kernel_time", 1}});
  run.illustration = illustration;
  return format_baseline(run);
}

TEST(StepTimes, AreInTheOrderOfTheSteps) {
  const StepTimes times = *test::illustration_of(test::steps_of({30us, 10us, 20us})).step_times;
  EXPECT_THAT(times.median, ElementsAre(30e3, 10e3, 20e3));
  EXPECT_EQ(times.longest, times.median);
  EXPECT_EQ(test::illustration_of(test::many_kernels(1)).step_times, nullptr);
}

TEST(StepTimes, AreBoundedAndKeepASingleStall) {
  std::vector<Nanos> lengths(5001, 10us);
  lengths[1234] = 900us;
  const StepTimes times = *test::illustration_of(test::steps_of(lengths)).step_times;
  EXPECT_EQ(times.steps, 5001);
  EXPECT_LE(times.median.size(), k_most_step_points);
  EXPECT_THAT(times.median, testing::Each(10e3));
  EXPECT_EQ(times.longest.at(1234 / times.stride), 900e3);
  EXPECT_EQ(std::ranges::count(times.longest, 900e3), 1);
}

TEST(Outline, IsSmallLosesNoEventAndKeepsALongGap) {
  Trace trace = test::many_kernels(20'000);
  trace.kernels.erase(trace.kernels.begin() + 5000, trace.kernels.begin() + 6000);
  finish(trace);
  const std::string text = baseline_with(test::whole_illustration_of(trace));
  EXPECT_LT(text.size(), 30'000);

  const Excerpt outline = *parse_baseline(text, "stored").illustration.outline;
  EXPECT_LE(bars_in(outline), k_most_outline_bars);
  std::size_t events = 0;
  for (const Excerpt::Bar& bar : outline.lanes.at(0).bars) {
    events += bar.events;
    EXPECT_TRUE(bar.time.end <= 5ms || bar.time.start >= 6ms);
  }
  EXPECT_EQ(events, 19'000);
}

TEST(Illustration, TakesTwoLinesOfABaselineAndReachesTheStoredReport) {
  const std::string text = baseline_with(test::illustration_of(test::steps_of({30us, 10us, 20us})));
  const std::string bare = format_baseline(test::steady({{"kernel_time", 1}}));
  // And two for its braces.
  EXPECT_EQ(std::ranges::count(text, '\n') - std::ranges::count(bare, '\n'), 4);

  const Measurement baseline = parse_baseline(text, "stored");
  const Measurement current = parse_baseline(bare, "stored");
  const Report report = report_of({judge({}, {&baseline, current}, {})});
  const WorkloadReport read = parse_report(format_report(report), "report.json").workloads.at(0);
  EXPECT_EQ(read.illustration.step_times, nullptr);
  EXPECT_THAT(read.baseline_illustration.step_times->longest, ElementsAre(30e3, 10e3, 20e3));
  const Excerpt& outline = *read.baseline_illustration.outline;
  const Excerpt::Bar& bar = outline.lanes.at(0).bars.at(0);
  EXPECT_EQ(outline.step, 3);
  EXPECT_EQ(outline.names.at(bar.name), "work");
  EXPECT_EQ(bar.time, (Interval{2us, 8us}));
}

TEST(Illustration, IsRefusedIfItCouldNotBeDrawn) {
  const std::string good = baseline_with(test::illustration_of(test::steps_of({30us, 10us, 20us})));
  for (const auto& [from, to, cause] : std::vector<std::array<std::string, 3>>{
           {R"("stride": 1)", R"("stride": 0)", "for each stride"},
           {"[30000, ", "[", "for each stride"},
           {R"("tick_ns": 1)", R"("tick_ns": 0)", "above zero"},
           {"2000 6000 0 0 1", "2000 6000 0 0", "five numbers"},
           {"2000 6000 0 0 1", "2000 x 0 0 1", "whole numbers"},
           {"2000 6000 0 0 1", "2000 -1 0 0 1", "bars in order"},
           {"2000 6000 0 0 1", "9000000000000000000 1 0 0 1", "bars in order"},
           {"2000 6000 0 0 1", "2000 6000 99 0 1", "with a name"},
           {"2000 6000 0 0 1", "2000 6000 0 99 1", "and a kind"}}) {
    EXPECT_THAT(test::error_of([text = replace_all(good, from, to)] { parse_baseline(text, "f"); }),
                HasSubstr(cause));
  }
}

}  // namespace
}  // namespace perfgate
