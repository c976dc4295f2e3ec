#include <gmock/gmock.h>

#include "framework/diagnosis/diagnose.hpp"
#include "framework/formats/measurement_json.hpp"
#include "framework/gate/judge.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test::bottleneck {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// A baseline of suites/counters.toml, from a real GPU.
Measurement recorded(const std::string& name) {
  const Path file = source_file("tests/fixtures/counters/" + name + ".json");
  return parse_baseline(read_file(file), file);
}

std::string finding_for(const Measurement& before, const Measurement& after) {
  const std::vector<Budget> budgets{{.metric = "kernel_time", .max_increase = Allowance{0.02}}};
  WorkloadReport report = judge(budgets, {&before, after}, {});
  diagnose(report, {&before, after});
  return report.findings.at(0).summary;
}

std::string finding_for(const std::string& name) {
  return finding_for(recorded(name + "-good"), recorded(name + "-bad"));
}

auto& figures_of_kernel(Measurement& run) {
  return run[run.all(subjects::k_kernel).front().subject].figures;
}

/// The slow reduction's time, with the counters of the fast one.
Measurement slow_for_no_reason() {
  Measurement run = recorded("reduce-bad");
  Measurement fast = recorded("reduce-good");
  for (const auto& [name, series] : figures_of_kernel(fast)) {
    if (series.from_counter_runs) {
      figures_of_kernel(run)[name] = series;
    }
  }
  return run;
}

TEST(Bottleneck, OfTheModuloReductionIsItsInstructions) {
  EXPECT_THAT(finding_for("reduce"),
              AllOf(HasSubstr("instructions went from 143,654,912 to 262,144,000 (1.8 times)"),
                    Not(HasSubstr("conflict"))));
}

TEST(Bottleneck, OfUncoalescedLoadsIsTheirEfficiency) {
  EXPECT_THAT(finding_for("uncoalesced"),
              AllOf(HasSubstr("gld_efficiency went from 100.0% to 12.5%"), HasSubstr("coalesced")));
}

TEST(Bottleneck, OfAnUnpaddedTileIsItsBankConflicts) {
  EXPECT_THAT(finding_for("bank_conflicts"),
              AllOf(HasSubstr("shared_bank_conflicts went from"), HasSubstr("Pad")));
}

TEST(Bottleneck, IsNotTheCounterThatMultipliedIfItsUnitIsIdle) {
  Measurement before = recorded("reduce-good");
  figures_of_kernel(before)["shared_bank_conflicts"].samples = {100};
  EXPECT_THAT(finding_for(before, recorded("reduce-bad")), HasSubstr("instructions went from"));
}

TEST(Bottleneck, IsLostOccupancyWhereNoWorkWasAdded) {
  Measurement after = slow_for_no_reason();
  figures_of_kernel(after)["achieved_occupancy"].samples = {0.25};
  EXPECT_THAT(finding_for(recorded("reduce-good"), after),
              HasSubstr("Its achieved_occupancy went from"));
}

TEST(Bottleneck, IsNotMadeUp) {
  EXPECT_THAT(finding_for(recorded("reduce-good"), slow_for_no_reason()),
              HasSubstr("do not account for that"));
}

}  // namespace
}  // namespace perfgate::test::bottleneck
