#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

class Verdicts : public RecordedTest {
 protected:
  void SetUp() override { ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0)); }

  /// Expects the process and its report to agree on `code`.
  Outcome expect_run(int code, const std::string& verdict, const std::string& flags = "") const {
    Outcome outcome = box.sh("perfgate run s.toml " + flags);
    EXPECT_THAT(outcome, Exits(code));
    const auto report = box.json("perfgate-out/report.json");
    EXPECT_EQ(report.at("exit_code"), code);
    EXPECT_EQ(report.at("outcome"), verdict);
    return outcome;
  }
};

TEST_F(Verdicts, UnchangedAndFasterCodePass) {
  expect_run(0, "passed", "--strict");
  record_times("w", {49, 50, 50, 51});
  expect_run(0, "improved", "--strict");
}

TEST_F(Verdicts, ARegressionFailsAndIsInEveryReport) {
  record_times("w", {149, 150, 150, 151});
  const auto tells = AllOf(HasSubstr("regressed"), HasSubstr("kernel_time"), HasSubstr("gemm"));
  EXPECT_THAT(expect_run(1, "regressed").out, tells);
  for (const std::string file : {"report.json", "report.md", "junit.xml"}) {
    EXPECT_THAT(box.read("perfgate-out/" + file), tells) << file;
  }
  EXPECT_NEAR(box.check("kernel_time").at("baseline").get<double>(), 100'000, 100);
  EXPECT_NEAR(box.check("kernel_time").at("current").get<double>(), 150'000, 100);
}

TEST_F(Verdicts, AnAbsoluteBudgetNeedsNoBaseline) {
  box.write("s.toml", recorded("w", "{ max = '200us' }"));
  expect_run(0, "passed", "--baselines none");
  box.write("s.toml", recorded("w", "{ max = '50us' }"));
  expect_run(1, "over_budget", "--baselines none");
}

TEST_F(Verdicts, NoiseFailsOnlyAStrictGate) {
  record_times("w", {70, 95, 115, 140});
  expect_run(0, "inconclusive");
  expect_run(4, "inconclusive", "--strict");
}

TEST_F(Verdicts, AGateThatChecksNothingDoesNotPass) {
  box.write("s.toml", recorded("w", "{ max_increase = '5%', gate = false }"));
  expect_run(4, "inconclusive");
}

TEST_F(Verdicts, ExitCodesRankBadInputInvalidRegressedUnchecked) {
  Trace lossy = gemm_trace(100);
  lossy.losses.push_back({"records were lost"});
  record("lossy", {lossy});
  record_times("new", {100, 100});
  record_times("w", {149, 150, 150, 151});
  box.write("junk/1.trace", "not a trace");
  box.write("s.toml", recorded("junk") + recorded("lossy") + recorded("w") + recorded("new"));

  expect_run(2, "invalid");
  EXPECT_EQ(box.json("perfgate-out/report.json").at("workloads").size(), 4);
  expect_run(3, "invalid", "--only lossy --only w --only new");
  expect_run(1, "regressed", "--only w --only new");
  expect_run(4, "no_baseline", "--only new");
}

TEST_F(Verdicts, AnotherGpusBaselineIsNamedButNeverUsed) {
  record("w", std::vector(3, gemm_trace(100, "Other GPU")));
  EXPECT_THAT(expect_run(4, "no_baseline").out, HasSubstr("(example-gpu)"));
  box.sh("cp -r baselines/s/example-gpu baselines/s/other-gpu");
  EXPECT_THAT(expect_run(2, "invalid").err, HasSubstr("measured on example-gpu"));
}

TEST_F(Verdicts, RunsFromTwoGpusAreInvalid) {
  record("w", {gemm_trace(100), gemm_trace(100, "Other GPU")});
  EXPECT_THAT(expect_run(3, "invalid").out, HasSubstr("w/2.trace"));
}

TEST_F(Verdicts, ADamagedBaselineIsAnErrorEvenUnderAnAbsoluteBudget) {
  box.write("s.toml", recorded("w", "{ max = '1s' }"));
  const std::string whole = box.read(k_baseline);
  for (const std::string& damaged : {whole.substr(0, whole.size() / 2), std::string(),
                                     std::string("{}"), "<<<<<<< HEAD\n" + whole}) {
    box.write(k_baseline, damaged);
    EXPECT_THAT(expect_run(2, "invalid").err, AllOf(HasSubstr(k_baseline), HasSubstr("damaged")));
  }
}

TEST_F(Verdicts, NoMatchingRecordingIsAnError) {
  record("w", {});
  EXPECT_THAT(expect_run(2, "invalid").err, HasSubstr("no file matches 'w/*.trace'"));
}

TEST_F(Verdicts, AChangedDriverAndCommandAreShownBesideTheResult) {
  Trace trace = gemm_trace(100);
  trace.environment.driver = "580.2";
  trace.command = "train --batch 32";
  record("w", std::vector(4, trace));
  EXPECT_THAT(expect_run(0, "passed").out,
              AllOf(HasSubstr("570.1 -> 580.2"), HasSubstr("--batch 64"), HasSubstr("--batch 32")));
}

}  // namespace
}  // namespace perfgate::test
