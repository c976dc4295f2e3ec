#include <fmt/format.h>

#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

/// The workload copies `next.json` to $PERFGATE_RESULTS.
class BenchmarkGate : public ::testing::Test {
 protected:
  BenchmarkGate() {
    suite(R"(command = ["cp", "next.json", "${PERFGATE_RESULTS}"]
             [workload.benchmarks."sort/*"]
             real_time = { max_increase = "5%" }
             items_per_second = { max_decrease = "5%" })");
    next({row("sort/8", 100, 50), row("sort/64", 900, 70), row("other", 5, 1)});
    EXPECT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  }

  void suite(const std::string& keys) const {
    box.write("s.toml", "[[workload]]\nname = 'w'\nsource = 'file'\nruns = 2\n" + keys);
  }

  static std::string row(const char* name, int time, int rate, const char* more = "") {
    return fmt::format(
        R"({{"name": "{}", "real_time": {}, "cpu_time": 1, "items_per_second": {}{}}})", name, time,
        rate, more);
  }

  void next(const std::vector<std::string>& rows) const {
    box.write("next.json",
              fmt::format(R"({{"context": {{}}, "benchmarks": [{}]}})", fmt::join(rows, ",")));
  }

  Sandbox box;
};

TEST_F(BenchmarkGate, ChecksEachResultThatMatches) {
  next({row("sort/8", 100, 80), row("sort/64", 1000, 60), row("other", 500, 1)});
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(1));
  EXPECT_TRUE(box.has("baselines/s/unknown/w.json"));
  EXPECT_EQ(box.workload()["checks"].size(), 4U);
  EXPECT_EQ(box.check("real_time", "benchmark:sort/8")["verdict"], "passed");
  EXPECT_EQ(box.check("items_per_second", "benchmark:sort/8")["verdict"], "improved");
  EXPECT_EQ(box.check("real_time", "benchmark:sort/64")["verdict"], "regressed");
  EXPECT_EQ(box.check("items_per_second", "benchmark:sort/64")["verdict"], "regressed");
}

TEST_F(BenchmarkGate, TakesAFailedRowForNoSpeedUp) {
  next({row("sort/8", 0, 0, R"(, "error_occurred": true, "error_message": "no input")"),
        row("sort/64", 900, 70)});
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(3));
  const nlohmann::json check = box.check("real_time", "benchmark:sort/8");
  EXPECT_TRUE(check["current"].is_null());
  EXPECT_EQ(check["note"], "the benchmark failed: no input");
  EXPECT_THAT(box.sh("perfgate bless"), Exits(3));
}

TEST_F(BenchmarkGate, PassesNeitherAVanishedBenchmarkNorANewOneUntilBlessed) {
  next({row("sort/8", 100, 50), row("sort/512", 1, 1)});
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(3));
  EXPECT_EQ(box.check("real_time", "benchmark:sort/64")["verdict"], "invalid");
  EXPECT_EQ(box.check("real_time", "benchmark:sort/512")["verdict"], "no_baseline");
  EXPECT_THAT(box.sh("perfgate bless && perfgate run s.toml"), Exits(0));
}

TEST_F(BenchmarkGate, SaysWhenAGlobOrACounterMatchesNothing) {
  suite(R"(command = 'cp next.json "$PERFGATE_RESULTS.json"'
           benchmarks.merge.real_time = { max = "1 s" }
           benchmarks.other.item_per_second = { min = 1 })");
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(3));
  EXPECT_EQ(box.check("real_time", "benchmark:merge")["note"], "no benchmark that ran matches");
  EXPECT_THAT(box.check("item_per_second", "benchmark:other")["note"].get<std::string>(),
              HasSubstr("did you mean 'items_per_second'?"));
}

TEST_F(BenchmarkGate, NamesTheTimesWhenOneIsMisspelt) {
  suite("command = 'true'\nbenchmarks.a.realtime = { max = '1 s' }");
  const Outcome outcome = box.sh("perfgate run s.toml");
  EXPECT_THAT(outcome, Exits(2));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("s.toml:6:"), HasSubstr("the times are real_time")));
}

TEST_F(BenchmarkGate, GivesEveryBenchmarkTheDefaultBudget) {
  suite(R"(command = ["cp", "next.json", "$PERFGATE_RESULTS"])");
  next({row("sort/8", 109, 1), row("sort/64", 900, 1), row("other", 6, 1)});
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(1));
  EXPECT_EQ(box.check("real_time", "benchmark:sort/8")["verdict"], "passed");
  EXPECT_EQ(box.check("real_time", "benchmark:other")["verdict"], "regressed");
}

TEST_F(BenchmarkGate, NeverReadsAnEarlierRunsFile) {
  suite(R"(command = 'test -e done || cp next.json "$PERFGATE_RESULTS"; touch done')");
  const Outcome outcome = box.sh("perfgate run s.toml");
  EXPECT_THAT(outcome, Exits(3));
  EXPECT_THAT(outcome.out, HasSubstr("did not write one file at $PERFGATE_RESULTS"));
}

TEST_F(BenchmarkGate, RefusesAFileThatIsCutShort) {
  suite(R"(command = 'head -c 90 next.json > "$PERFGATE_RESULTS"')");
  const Outcome outcome = box.sh("perfgate run s.toml");
  EXPECT_THAT(outcome, Exits(2));
  EXPECT_THAT(
      outcome.err,
      HasSubstr("$PERFGATE_RESULTS: this Google Benchmark file is damaged: it is cut short"));
}

TEST_F(BenchmarkGate, RefusesAFigureThatBenchmarksUnderTheProbeLack) {
  box.write("s.toml",
            "[[workload]]\nname = 'w'\ncommand = 'true'\nbenchmarks.a.cpu_time = { max = '1s' }");
  EXPECT_THAT(box.sh("perfgate run s.toml").err,
              HasSubstr("s.toml:4:14: a probe workload's benchmarks have no cpu_time"));
}

TEST(BenchmarkExample, IsMeasuredByItsSuite) {
  if (!std::filesystem::exists(built_file("examples/search_benchmark"))) {
    GTEST_SKIP() << "Google Benchmark is not installed";
  }
  const Sandbox box;
  EXPECT_THAT(box.sh(R"(perfgate run "$SOURCE/suites/benchmark.toml")"), Exits(4));
  EXPECT_EQ(box.workload()["checks"].size(), 4U);
  EXPECT_GT(box.workload()["checks"][0]["current"], 0);
}

}  // namespace
}  // namespace perfgate::test
