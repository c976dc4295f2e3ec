#include "framework/runner/gpu/disturbance.hpp"

#include <gtest/gtest.h>

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using Pids = std::vector<ProcessId>;

/// A run of our process 100 from 10 s to 12 s, with these listed before it and then every 0.4 s.
GpuObservation observed(const Pids& before, const std::vector<Pids>& during) {
  GpuObservation seen{.name = "GPU 0",
                      .run = {10s, 12s},
                      .ours = std::multiset<ProcessId>{100},
                      .residents = before,
                      .utilization_before = 0};
  Nanos time = 10'100ms;
  for (const Pids& processes : during) {
    seen.listings.push_back({time, processes});
    time += 400ms;
  }
  return seen;
}

std::string disturbance_in(const GpuObservation& seen) {
  return find_disturbance(seen).value_or(Problem{}).cause;
}

std::string throttled_with(const std::vector<std::uint64_t>& reasons, Nanos time = 11s) {
  GpuObservation seen = observed({}, {{100}});
  for (const std::uint64_t bits : reasons) {
    seen.samples.push_back({.time = time++, .throttle_reasons = bits});
  }
  return disturbance_in(seen);
}

TEST(Throttling, DisturbsIfItIsThermalOrFromTheHardware) {
  using namespace throttle;
  EXPECT_EQ(throttled_with({0, k_software_thermal | k_power_cap}),
            "GPU 0 was throttled (software thermal slowdown)");
  EXPECT_EQ(throttled_with({k_hardware_thermal}),
            "GPU 0 was throttled (hardware thermal slowdown)");
  EXPECT_EQ(throttled_with({k_power_brake}), "GPU 0 was throttled (power brake)");
  EXPECT_EQ(throttled_with({k_hardware_slowdown, 0, k_hardware_slowdown}),
            "GPU 0 was throttled (hardware slowdown)");
}

TEST(Throttling, DoesNotDisturbIfItIsOrdinaryABlipOrOutsideTheRun) {
  using namespace throttle;
  const std::uint64_t ordinary =
      k_idle | k_application_clocks | k_power_cap | k_sync_boost | k_display_clocks;
  EXPECT_EQ(throttled_with({ordinary, ordinary}), "");
  EXPECT_EQ(throttled_with({0, k_hardware_slowdown, 0}), "");
  EXPECT_EQ(throttled_with({k_hardware_thermal}, 9s), "");
  EXPECT_EQ(throttled_with({k_hardware_thermal}, 13s), "");
}

TEST(Residents, DisturbOnlyIfTheyWorkDuringTheRun) {
  GpuObservation seen = observed({7, 8}, {{7, 8}, {7, 8, 100}});
  seen.work = {{100, 11s}, {7, 9s}, {7, 10'100ms}, {7, 13s}};
  EXPECT_EQ(disturbance_in(seen), "");
  seen.work.push_back({7, 11s});
  EXPECT_EQ(disturbance_in(seen), "another process (pid 7) worked on GPU 0");
  seen.work.push_back({8, 11s});
  seen.ours.reset();
  EXPECT_EQ(disturbance_in(seen), "other processes (pids 7, 8) worked on GPU 0");
  seen.divided = true;
  EXPECT_EQ(disturbance_in(seen), "");
}

TEST(Residents, DoNotIncludeOurPreviousRunWithALateStamp) {
  GpuObservation seen = observed({99}, {{99}, {100}});
  seen.work = {{99, 10'900ms}};
  EXPECT_EQ(disturbance_in(seen), "");
}

TEST(Residents, AreNotBlamedForWorkUnderAnIdThatWeShare) {
  for (const ProcessId id : {0U, 1U}) {
    GpuObservation seen = observed({id}, {{id}, {id, id}});
    seen.work = {{id, 11s}};
    EXPECT_EQ(disturbance_in(seen), "") << id;
  }
}

TEST(Residents, AreAwaitedForOnePeriodAfterTheRun) {
  GpuObservation seen = observed({7}, {{7, 100}});
  seen.listings.push_back({12'010ms, {7}});
  EXPECT_EQ(wait_for_residents(seen, 12'050ms), 200ms);
  EXPECT_EQ(wait_for_residents(seen, 13s), 0ms);
  EXPECT_EQ(wait_for_residents(seen, 5s), 250ms) << "the clock was set back";
  seen.work = {{100, 11'800ms}, {100, 12s}, {7, 12'200ms}};
  EXPECT_EQ(disturbance_in(seen), "another process (pid 7) worked on GPU 0");
}

TEST(Residents, AreNotAwaitedIfNoneCouldBeBlamed) {
  const auto wait = [](const Pids& before, const Pids& after, bool divided = false) {
    GpuObservation seen = observed(before, {before});
    seen.listings.push_back({12'010ms, after});
    seen.divided = divided;
    return wait_for_residents(seen, 12'050ms);
  };
  EXPECT_EQ(wait({}, {100}), 0ms);
  EXPECT_EQ(wait({99}, {100}), 0ms);
  EXPECT_EQ(wait({0}, {0}), 0ms);
  EXPECT_EQ(wait({7}, {7}, true), 0ms);
}

TEST(UtilizationBefore, DisturbsUnlessItIsLowOrItsProcessCanBeFollowed) {
  GpuObservation seen = observed({7}, {{7, 100}});
  seen.utilization_before = 3;
  EXPECT_EQ(disturbance_in(seen), "");
  seen.utilization_before = 90;
  EXPECT_EQ(disturbance_in(seen), "another process kept GPU 0 90% busy before the launch");
  seen.worked_before = {7};
  EXPECT_EQ(disturbance_in(seen), "");
}

TEST(Newcomers, UnderOurOwnIdsDisturbIfTheyAreNotOurs) {
  GpuObservation seen = observed({}, {{100}, {100, 555}});
  seen.ours = {100, 101};
  EXPECT_EQ(disturbance_in(seen), "another process (pid 555) started on GPU 0 during the run");
  seen.ours = {100};
  seen.descendants = {555};
  EXPECT_EQ(disturbance_in(seen), "");
}

TEST(Newcomers, UnderOtherIdsDisturbIfTheyOutnumberOurs) {
  for (const std::vector<Pids>& during : std::vector<std::vector<Pids>>{
           {{7, 900, 901}}, {{7, 900}, {7, 901}}, {{7, 0, 0}}, {{7, 100, 0}}}) {
    GpuObservation seen = observed({7}, during);
    EXPECT_EQ(disturbance_in(seen), "another process started on GPU 0 during the run");
    seen.ours = {100, 100};
    EXPECT_EQ(disturbance_in(seen), "");
  }
}

TEST(Newcomers, DoNotIncludeOurOwnProcessWhenItsIdIsHiddenOnExit) {
  EXPECT_EQ(disturbance_in(observed({}, {{100}, {0}})), "");
}

TEST(Newcomers, AreNotJudgedAfterTheRunOrWithoutKnowingOursOrTheResidents) {
  const GpuObservation crowded = observed({}, {{100}, {100, 555}});
  GpuObservation seen = crowded;
  seen.run.end = 10'200ms;
  EXPECT_EQ(disturbance_in(seen), "");
  seen = crowded;
  seen.ours.reset();
  EXPECT_EQ(disturbance_in(seen), "");
  seen = crowded;
  seen.residents.reset();
  EXPECT_EQ(disturbance_in(seen), "");
}

TEST(Residents, ThatLoadTheGpuAtTheLaunchDisturbEvenIfTheRunShowsNoWorkOfTheirs) {
  GpuObservation seen = observed({7}, {{7}, {7, 100}});
  seen.worked_before = {7};
  EXPECT_EQ(disturbance_in(seen), "");
  seen.utilization_before = 100;
  EXPECT_EQ(disturbance_in(seen), "another process (pid 7) worked on GPU 0");
  seen.listings = observed({7}, {{7}, {100}}).listings;
  EXPECT_EQ(disturbance_in(seen), "");
}

}  // namespace
}  // namespace perfgate::test
