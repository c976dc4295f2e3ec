#include <fmt/format.h>

#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

using MaxTime = LiveTest;

std::string sleeper(const std::string& name, const std::string& command, int runs = 100) {
  return fmt::format(
      "[[workload]]\nname = '{}'\nsource = 'host'\nruns = {}\ncommand = '{}'\n"
      "budgets.wall_time.max = '1 h'\n",
      name, runs, command);
}

TEST_F(MaxTime, JudgesByTheRunsThatItAllows) {
  box.write("s.toml", sleeper("w", "sleep 0.5"));
  EXPECT_THAT(box.sh("perfgate run s.toml --max-time 3s"), Exits(0));
  EXPECT_LE(box.workload().at("runs"), 6);
  EXPECT_THAT(box.workload().at("notes").dump(), HasSubstr("--max-time ran out"));
}

TEST_F(MaxTime, EndsARunThatTakesLongerThanExpectedAndKeepsTheEarlier) {
  box.write("s.toml", sleeper("w", "[ ! -e ran ] || sleep 1000; touch ran"));
  EXPECT_THAT(box.sh("perfgate run s.toml --max-time 3"), Exits(0));
  EXPECT_EQ(box.workload().at("runs"), 1);
}

TEST_F(MaxTime, PassesNoWorkloadThatItLeftUnmeasured) {
  box.write("s.toml", sleeper("w", "sleep 1000") + sleeper("later", "touch ran"));
  EXPECT_THAT(box.sh("perfgate run s.toml --max-time 500ms"), Exits(3));
  EXPECT_FALSE(box.has("ran"));
  for (const auto& workload :
       box.json("perfgate-out/report.json").at("workloads").get<std::vector<nlohmann::json>>()) {
    EXPECT_THAT(workload.at("problem").dump(), HasSubstr("--max-time ran out"));
  }
}

TEST_F(MaxTime, GoesToLaterWorkloadsBeforeAnOriginRun) {
  std::string suite =
      "[[workload]]\nname = 'w'\nsource = 'host'\nruns = 1\nbudgets.wall_time.max = '1 ms'\n"
      "command = ['python3', '-c', 'import time; time.sleep(1)']\n";
  for (int later = 0; later < 30; ++later) {
    suite += sleeper(fmt::format("later{}", later), "true", 1);
  }
  box.write("s.toml", suite);
  ASSERT_THAT(box.sh("perfgate run s.toml --full --max-time 30s"), Exits(1));
  EXPECT_FALSE(box.has("perfgate-out/logs/s/w/origins-1.log"));
  ASSERT_THAT(box.sh("perfgate run s.toml --full --max-time 1h"), Exits(1));
  EXPECT_TRUE(box.has("perfgate-out/logs/s/w/origins-1.log"));
}

TEST_F(MaxTime, MustBeALengthOfTime) {
  for (const char* text : {"0", "5%", "soon", "''"}) {
    const Outcome outcome = box.sh(std::string("perfgate run s.toml --max-time ") + text);
    EXPECT_THAT(outcome, Exits(2));
    EXPECT_THAT(outcome.err, HasSubstr("--max-time"));
  }
}

}  // namespace
}  // namespace perfgate::test
