#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/framework/history/recorded_runs.hpp"
#include "tests/support/measurements.hpp"

namespace perfgate::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

class Surveying : public testing::Test, protected RecordedRuns {
 protected:
  /// The one change point where `after` follows `before`.
  ChangePoint change_from(const Measurement& before, const Measurement& after) {
    add(before, 6);
    add(after, 6);
    const WorkloadHistory workload = survey();
    EXPECT_EQ(workload.changes.size(), 1);
    EXPECT_EQ(workload.move_of(workload.changes.at(0).parts[0]).at, 6);
    return workload.changes.at(0);
  }
};

TEST_F(Surveying, GivesAChangeOfCodeTheFindingsOfAGateThoughItIsWithinItsBudget) {
  const ChangePoint point = change_from(run(900), run(900, 125));
  EXPECT_EQ(point.trigger, Trigger::code);
  EXPECT_THAT(point.findings, ElementsAre(Field(&Finding::rule, "slower_kernel")));
  EXPECT_THAT(point.kernels->changes, ElementsAre(Field(&KernelChange::name, "relu")));
}

TEST_F(Surveying, NamesANewDriver) {
  Measurement after = run(950);
  after.environment.driver = "580";
  const ChangePoint point = change_from(run(900), after);
  EXPECT_EQ(point.trigger, Trigger::driver);
  EXPECT_THAT(point.differences, ElementsAre(Difference{"driver", "570", "580"}));
}

TEST_F(Surveying, NamesANewLibrary) {
  const auto with_torch = [&](double time, const char* version) {
    return with(run(time),
                {{{subjects::k_software, "libraries"}, {}, {{"torch", version}, {"numpy", "2"}}}});
  };
  const ChangePoint point = change_from(with_torch(900, "2.8"), with_torch(950, "2.9"));
  EXPECT_EQ(point.trigger, Trigger::library);
  EXPECT_THAT(point.differences, ElementsAre(Difference{"torch", "2.8", "2.9"}));
}

TEST_F(Surveying, BlamesANewMachineAndNotTheCodeForWhatMachinesDifferBy) {
  const ChangePoint point = change_from(run(900), run(915, 100, "b"));
  EXPECT_EQ(point.trigger, Trigger::machine);
  EXPECT_THAT(point.findings, IsEmpty());
}

TEST_F(Surveying, BlamesTheCodeForMoreThanThat) {
  const ChangePoint point = change_from(run(900), run(1200, 100, "b"));
  EXPECT_EQ(point.trigger, Trigger::code);
  EXPECT_THAT(point.differences, ElementsAre(Field(&Difference::what, "machine")));
}

TEST_F(Surveying, GathersTheFiguresThatMovedTogether) {
  Measurement after = run(1000);
  add_steady(after, {}, {{"kernel_count", 21}});
  EXPECT_EQ(change_from(run(900), after).parts.size(), 2);
}

TEST_F(Surveying, FindsNoChangeWhereOnlyTheNumberOfStepsDid) {
  for (const double steps : {100, 100, 100, 150, 150, 150}) {
    Measurement measurement = run(9 * steps, steps);
    measurement.window = "steps";
    add_steady(measurement, {}, {{"step_count", steps}, {"kernel_count", 2 * steps}});
    add(measurement);
  }
  EXPECT_THAT(survey().changes, IsEmpty());
}

TEST_F(Surveying, FollowsEachKernelThoughTheirSumStays) {
  add(run(900, 100), 6);
  add(run(880, 120), 6);
  const WorkloadHistory workload = survey();
  EXPECT_THAT(workload.changes, IsEmpty());
  ASSERT_EQ(workload.kernels.size(), 2);
  EXPECT_THAT(workload.kernels[0].moves, ElementsAre(Field(&Move::is_worse, false)));
  EXPECT_THAT(workload.kernels[1].moves, ElementsAre(Field(&Move::is_worse, true)));
}

TEST_F(Surveying, CallsAGainLastingAfterFiveCommitsUnlessItWouldHideALoss) {
  const Measurement baseline = run(900);
  add_times({900, 900, 900, 800, 800, 800, 800});
  EXPECT_EQ(survey(&baseline).standing, Verdict::improved);
  EXPECT_FALSE(survey(&baseline).has_lasting_gain);
  add_times({800});
  EXPECT_TRUE(survey(&baseline).has_lasting_gain);

  budgets.push_back({.metric = "kernel_count", .max_increase = Allowance{0.08}});
  Measurement more = run(800);
  add_steady(more, {}, {{"kernel_count", 21}});
  add(more);
  EXPECT_FALSE(survey(&baseline).has_lasting_gain);
}

}  // namespace
}  // namespace perfgate::test
