#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <set>
#include <sstream>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/formats/measurement_json.hpp"
#include "framework/formats/report_json.hpp"
#include "framework/system/atomic_file.hpp"
#include "tests/framework/formats/stored.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/measurements.hpp"

namespace perfgate::test {
namespace {

/// Every field that a baseline has.
Measurement run_of_everything() {
  Measurement run{
      {.suite = "train",
       .workload = "mnist",
       .gpu = "example-gpu",
       .revision = {"3f2a9c1", true},
       .environment = {"Example GPU", "580.1", "13.0", "Example CPU", 16, "0123456789abcdef"},
       .source = "probe",
       .window = "nvtx:measure",
       .command = R"(train --name "a\b")",
       .env = {{"OMP_NUM_THREADS", "1"}},
       .date = "2026-01-31T12:00:00Z",
       .definitions = 1,
       .discards = {"it was throttled"}}};
  run.reason = "saves 2 \u00b5s";
  run.runs = 2;
  run.light_runs = 1;
  run.stopped_early = true;
  series_in(run, "gpu_idle_fraction") = {.samples = {0.1, 1.0 / 3}, .light = {{0.05}}};
  series_in(run, "memcpy_bytes").samples = {0, 9'007'199'254'740'991};
  series_in(run, "kernel_time", {Scope::Kind::kernel, "*gemm*"}).samples = {1200, 1201};
  series_in(run, "sync_count", {Scope::Kind::range, "gone"}).missing = "no range matches";
  return with(run,
              {kernel_record("_Z4gemmv", {1200, 1201}, {3, 3}, {{1, 2, 3}, {4, 5, 6}, 7, 8, 9}),
               {{subjects::k_idle, "data"}, {{k_time, {{5, 6}}}, {k_count, {{1, 1}}}}},
               {{subjects::k_copy, "h2d pinned", "step #"},
                {{k_time, {{7, 8}}}, {k_count, {{2, 2}}}, {k_bytes, {{64, 64}}}}},
               {{subjects::k_loader},
                {{"workers_busy", {{0.25}}}},
                {{"site", "train.py:58"}, {"num_workers", "8"}}}});
}

TEST(StoredFormats, ABaselineOfEachSchemaOpensWhole) {
  if (updating_stored_files()) {
    write_file(stored_file(k_measurement_schema, ".json"), format_baseline(run_of_everything()));
  }
  for (int schema = 1; schema <= k_measurement_schema; ++schema) {
    EXPECT_EQ(parse_baseline(read_file(stored_file(schema, ".json")), "stored"),
              run_of_everything())
        << schema;
  }
}

TEST(StoredFormats, ABaselineOfSchema1SaysWhatIsDamaged) {
  const std::string good = read_file(stored_file(1, ".json"));
  for (const auto& [from, to, cause] : std::vector<std::array<std::string, 3>>{
           {"memcpy_bytes", "gpu_idle_fraction", "'series' is not a list with one entry for each"},
           {R"("scope": "")", R"("scope": "x")", "'series[0].scope' is not a scope"},
           {"[1, 2, 3]", "[1, 2]", "'kernels[0].grid' is not a list of 3 counts"},
           {"[5, 6]", "[5]", "'tallies[0].time_ns' is not one measurement for each"}}) {
    EXPECT_THAT(error_of([text = replace_all(good, from, to)] { parse_baseline(text, "stored"); }),
                testing::HasSubstr(cause));
  }
}

TEST(Measurements, KeepWhatThisPerfgateDoesNotKnow) {
  Measurement later = with(run_of_everything(),
                           {{{"line", "train.py:7"}, {{"skew", {{-1}}}}, {{"text", "x = 1"}}}});
  series_in(later, "growth").samples = {-4, 4};
  EXPECT_EQ(parse_baseline(format_baseline(later), "stored"), later);

  const std::string first = replace_all(read_file(stored_file(1, ".json")), R"("idle")", R"("gc")");
  EXPECT_NE(parse_baseline(first, "stored").find({"gc", "data"}), nullptr);
}

TEST(Baselines, HaveNoLightRunsOfAFigureThatIsMissing) {
  Measurement run = steady({{"kernel_time", 1}});
  run.light_runs = 1;
  series_in(run, "wall_time") = {.missing = "lost", .light = std::vector{1.0}};
  const Measurement read = parse_baseline(format_baseline(run), "stored");
  EXPECT_EQ(*find_series(read, "wall_time"), Series{.missing = "lost"});
}

TEST(Baselines, ChangeInAFewLinesHoweverManyKernelsTheyHave) {
  const auto lines_at = [](double time) {
    Measurement run = steady({{"kernel_time", 400 * time}});
    for (int i = 0; i < 400; ++i) {
      run = with(std::move(run),
                 {kernel_record("k" + std::to_string(i), {time, time, time}, {1, 1, 1})});
    }
    std::istringstream text(format_baseline(run));
    std::set<std::string> lines;
    for (std::string line; std::getline(text, line);) {
      lines.insert(line);
    }
    return lines;
  };
  std::set<std::string> either = lines_at(10);
  either.merge(lines_at(11));
  EXPECT_EQ(either.size() - lines_at(10).size(), 2U);
}

TEST(StoredFormats, TheSameRunAlwaysGivesTheSameBaseline) {
  EXPECT_EQ(format_baseline(run_of_everything()),
            read_file(stored_file(k_measurement_schema, ".json")));
}

TEST(Measurements, AreReadBackWithTheirProblems) {
  std::vector<Measurement> runs{run_of_everything(), {}};
  runs[0].budgeted = {{"kernel_time", "kernel:*gemm*", "1.20 µs"}};
  runs[1].problem = Problem{"cause", "remedy", "a.log", "tail", true};
  EXPECT_EQ(parse_measurements(format_measurements(runs), "runs.json"), runs);
  EXPECT_THAT(error_of([] { parse_measurements(R"({"schema": 1})", "runs.json"); }),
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
