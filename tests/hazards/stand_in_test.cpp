// The real perfgate and the real probe, on the stand-ins for the driver and CUPTI.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/hazards/hazards.hpp"

namespace perfgate::test {
namespace {

using enum Hazard::Ends;

/// The names are those of tests/stand_in/cupti.cpp.
std::vector<Hazard> faults_of_cupti() {
  const auto with = [](const char* fault, const char* scenario = "many") {
    return fmt::format("STAND_IN_FAULT={} hazard_workload {}", fault, scenario);
  };
  return {
      {"Shuffled", with("shuffled"), whole, 5000},
      {"LongerRecords", with("longer"), whole, 5000},
      {"ManyThreadsWithTinyBuffers", with("tiny-buffers", "threads"), whole, 16'000},
      {"SlowWriter", with("slow"), whole, 5000},
      {"SlightlyEarly", with("slightly-early"), whole, 5000},
      {"OnAnotherClock", with("boot-clock"), whole, 5000},
      {"EarlierThanTheirLaunch", with("early"), invalid, 0, "before its launch"},
      {"Dropped", with("dropped"), invalid, 0, "records were lost"},
      {"DroppedUncounted", with("vanished"), invalid, 0, "did not record the GPU work of 500 "},
      {"ZeroTimed", with("zero-timed"), invalid, 0, "no timestamps"},
      {"FailedDroppedCount", with("no-count"), invalid, 0, "counting dropped records"},
      {"Garbled", with("garbled"), invalid, 0, "reading a buffer"},
      {"ForeignBuffer", with("foreign-buffer"), invalid, 0, "another profiler"},
      {"ProbeNotLoadedIntoOneChild", "hazard_workload plain; " + with("deaf", "lingering"), invalid,
       0, "without the probe"},
      {"CopiesInAnExitHandler", "hazard_workload copies-in-exit-handler", invalid, 0,
       "was exiting"},
      {"FatalError", with("fatal"), invalid, 0, "tracing has stopped"},
  };
}

std::vector<Hazard> slow_hazards() {
  return {
      {"StalledWriter", "STAND_IN_FAULT=stalled hazard_workload plain", invalid, 0,
       "did not hand over"},
      {"MillionGraphNodes", "hazard_workload graph", whole, 900'000, "", 100'000},
  };
}

/// Selects the driver and CUPTI in `folder`.
std::string cuda_in(std::string_view folder) {
  return fmt::format("export LD_LIBRARY_PATH='{0}' PERFGATE_CUPTI='{0}/libcupti.so.13'\n",
                     (built_file("checks") / folder).string());
}

class StandIn : public testing::TestWithParam<Hazard> {
 protected:
  Sandbox box;
};

TEST_P(StandIn, EndsWholeOrInvalid) {
  expect_right_ending(box, GetParam(), cuda_in("stand-in-cuda"));
}

INSTANTIATE_TEST_SUITE_P(Native, StandIn, testing::ValuesIn(native_hazards()), hazard_name);
INSTANTIATE_TEST_SUITE_P(Python, StandIn, testing::ValuesIn(python_hazards()), hazard_name);
INSTANTIATE_TEST_SUITE_P(Cupti, StandIn, testing::ValuesIn(faults_of_cupti()), hazard_name);
INSTANTIATE_TEST_SUITE_P(Slow, StandIn, testing::ValuesIn(slow_hazards()), hazard_name);

TEST(CuptiWithoutCounters, MakesABudgetOnOneInvalid) {
  const Sandbox box;
  box.write("s.toml", R"([[workload]]
name = "w"
command = ["hazard_workload", "plain"]
runs = 1
budgets.instructions.max = 1e9)");
  const Outcome outcome = box.sh(cuda_in("stand-in-cuda") + "perfgate run s.toml");
  EXPECT_EQ(outcome.code, 3) << outcome;
  EXPECT_THAT(outcome.out, testing::HasSubstr("12.6"));
}

TEST(Launchers, EachTellsTheProbeItsRanks) {
  for (const char* variable : {"RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK",
                               "MV2_COMM_WORLD_RANK", "SLURM_PROCID"}) {
    SCOPED_TRACE(variable);
    const Sandbox box;
    box.write("s.toml", fmt::format(R"([[workload]]
name = "w"
command = "{0}=3 hazard_workload plain; {0}=5 hazard_workload plain"
runs = 1
budgets.kernel_count.min = 1)",
                                    variable));
    const Outcome outcome = box.sh(cuda_in("stand-in-cuda") + "perfgate run s.toml");
    ASSERT_EQ(outcome.code, 0) << outcome;
    const nlohmann::json ranks = box.workload()["ranks"];
    ASSERT_EQ(ranks.size(), 2U);
    EXPECT_EQ(ranks[0]["rank"], 3);
    EXPECT_EQ(ranks[1]["rank"], 5);
  }
}

/// A sanitizer's report goes to a file, since it may come from a process whose end nobody checks.
class Sanitized : public StandIn {
 protected:
  void expect_no_report(const std::string& sanitizer) {
    Hazard hazard = GetParam();
    hazard.command = fmt::format(
        "export PATH='{0}':$PATH CUDA_INJECTION64_PATH='{0}/libperfgate_probe.so' "
        "ASAN_OPTIONS={1}:detect_leaks=0 UBSAN_OPTIONS={1} TSAN_OPTIONS={1}:atexit_sleep_ms=0; {2}",
        (built_file("checks") / sanitizer).string(), "log_path=$PWD/sanitizer", hazard.command);
    expect_right_ending(box, hazard, cuda_in(sanitizer));
    EXPECT_EQ(box.sh("cat sanitizer.*").out, "");
  }
};

TEST_P(Sanitized, TouchesNoBadMemory) {
  expect_no_report("asan");
}

TEST_P(Sanitized, HasNoRace) {
  expect_no_report("tsan");
}

INSTANTIATE_TEST_SUITE_P(Native, Sanitized, testing::ValuesIn(native_hazards()), hazard_name);
INSTANTIATE_TEST_SUITE_P(Cupti, Sanitized, testing::ValuesIn(faults_of_cupti()), hazard_name);

std::string preload(std::string_view part) {
  return fmt::format(
      "export LD_LIBRARY_PATH=\"$LD_LIBRARY_PATH\":'{}' LD_PRELOAD=libstand_in_{}.so; ",
      built_file("checks/stand-in").string(), part);
}

TEST(FaultySystem, AFullDiskMakesTheRunInvalid) {
  expect_right_ending(
      Sandbox(), {"", preload("disk") + "hazard_workload full-disk", invalid, 0, "No space left"},
      cuda_in("stand-in-cuda"));
}

// perfgate watches the same clock as the workload, so it gets the stand-in too.
TEST(FaultySystem, ASteppedClockMakesTheRunInvalid) {
  expect_right_ending(Sandbox(), {"", "hazard_workload stepped-clock", invalid, 0, "clock jumped"},
                      cuda_in("stand-in-cuda") + preload("clock"));
}

}  // namespace
}  // namespace perfgate::test
