#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <vector>

#include "framework/formats/report_json.hpp"
#include "framework/formats/run_json.hpp"
#include "framework/system/atomic_file.hpp"
#include "tests/framework/formats/stored.hpp"
#include "tests/support/errors.hpp"

namespace perfgate::test {
namespace {

/// Every field that a baseline has.
Run run_of_everything() {
  return {.suite = "train",
          .workload = "mnist",
          .gpu = "example-gpu",
          .revision = {"3f2a9c1", true},
          .environment = {"Example GPU", "580.1", "13.0", "Example CPU", 16, "0123456789abcdef"},
          .source = "probe",
          .window = "nvtx:measure",
          .command = R"(train --name "a\b")",
          .env = {{"OMP_NUM_THREADS", "1"}},
          .date = "2026-01-31T12:00:00Z",
          .reason = "saves 2 \u00b5s",
          .definitions = 1,
          .runs = 2,
          .light_runs = 1,
          .discards = {"it was throttled"},
          .stopped_early = true,
          .series = {{"gpu_idle_fraction", {}, {0.1, 1.0 / 3}, "", {{0.05}}},
                     {"memcpy_bytes", {}, {0, 9'007'199'254'740'991}},
                     {"kernel_time", {Scope::Kind::kernel, "*gemm*"}, {1200, 1201}},
                     {"sync_count", {Scope::Kind::range, "gone"}, {}, "no range matches"}},
          .kernels = {{"_Z4gemmv", {1200, 1201}, {3, 3}, {{1, 2, 3}, {4, 5, 6}, 7, 8, 9}}},
          .tallies = {{Tally::Kind::idle, "data", "", {5, 6}, {1, 1}, {0, 0}},
                      {Tally::Kind::copy, "h2d pinned", "step #", {7, 8}, {2, 2}, {64, 64}}},
          .loader = LoaderSummary{"train.py:58", {{"num_workers", "8"}}, 0.25}};
}

TEST(StoredFormats, ABaselineOfSchema1OpensWhole) {
  if (updating_stored_files()) {
    write_file(stored_file(k_run_schema, ".json"), format_run(run_of_everything()));
  }
  EXPECT_EQ(parse_run(read_file(stored_file(1, ".json")), "stored"), run_of_everything());
}

TEST(StoredFormats, TheSameRunAlwaysGivesTheSameBaseline) {
  EXPECT_EQ(format_run(run_of_everything()), read_file(stored_file(k_run_schema, ".json")));
}

TEST(Measurements, AreReadBackWithTheirProblems) {
  const std::vector<perfgate::Run> runs{
      run_of_everything(), {.problem = Problem{"cause", "remedy", "a.log", "tail", true}}};
  EXPECT_EQ(parse_runs(format_runs(runs), "runs.json"), runs);
  EXPECT_THAT(error_of([] { parse_runs(R"({"schema": 1})", "runs.json"); }),
              testing::HasSubstr("runs.json: this file of measurements is damaged: 'workloads'"));
}

nlohmann::json json_of(const WorkloadReport& workload) {
  return nlohmann::json::parse(format_report(
      {.outcome = workload.outcome, .revision = {"abc", false}, .workloads = {workload}}));
}

TEST(ReportJson, HasTheFieldsThatScriptsRelyOn) {
  const Check check{.budget = {"gpu_idle_fraction", {Scope::Kind::range, "step*"}},
                    .verdict = Verdict::over_budget,
                    .baseline = 0.41,
                    .current = 0.88};
  const nlohmann::json report = json_of({.suite = "train",
                                         .name = "mnist",
                                         .gpu = "h100",
                                         .outcome = Verdict::regressed,
                                         .runs = 4,
                                         .checks = {check},
                                         .findings = {{"data_loading_stall", "It waits."}}});
  const nlohmann::json expected = nlohmann::json::parse(R"({
    "schema": 1, "outcome": "regressed", "revision": {"commit": "abc", "dirty": false},
    "workloads": [{"suite": "train", "name": "mnist", "gpu": "h100", "outcome": "regressed",
      "runs": 4,
      "checks": [{"metric": "gpu_idle_fraction", "scope": "range:step*", "verdict": "over_budget",
                  "baseline": 0.41, "current": 0.88}],
      "findings": [{"rule": "data_loading_stall", "summary": "It waits."}]}]})")
                                      .flatten();
  for (const auto& field : expected.items()) {
    EXPECT_EQ(report.flatten()[field.key()].dump(), field.value().dump()) << field.key();
  }
}

TEST(ReportJson, TellsUnmeasuredFromZero) {
  const nlohmann::json check = json_of({.checks = {{.current = 0}}})["workloads"][0]["checks"][0];
  EXPECT_EQ(check.at("baseline").dump(), "null");
  EXPECT_EQ(check.at("current").dump(), "0");
}

TEST(ReportJson, StaysValidWhateverALogHolds) {
  const nlohmann::json report = json_of({.problem = Problem{.log_tail = "\x1b\"\xFF\n"}});
  EXPECT_EQ(report.at("workloads").at(0).at("problem").value("log_tail", ""), "\x1b\"\uFFFD\n");
}

}  // namespace
}  // namespace perfgate::test
