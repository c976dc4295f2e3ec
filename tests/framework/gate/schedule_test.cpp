#include "framework/gate/schedule.hpp"

#include <gtest/gtest.h>

#include <set>
#include <string>

namespace perfgate::test {
namespace {

/// The runs that are taken if the checks never change: T for traced, L for light.
std::string runs_for(const std::vector<Check>& checks, Stop stop = Stop::when_decided) {
  std::string taken;
  Measurement run;
  while (const std::optional<RunKind> kind = next_run(run, checks, {2, 4}, stop)) {
    ++(kind == RunKind::light ? run.light_runs : run.runs);
    taken += kind == RunKind::light ? 'L' : 'T';
  }
  return taken;
}

TEST(Schedule, TakesExtraRunsOnlyOfTheKindThatAnUndecidedCheckNeeds) {
  const Check traced;
  const Check light{.kind = RunKind::light};
  const Check open_traced{.wants_runs = true};
  const Check open_light{.kind = RunKind::light, .wants_runs = true};
  EXPECT_EQ(runs_for({traced}), "TT");
  EXPECT_EQ(runs_for({traced, light}), "TLTL");
  EXPECT_EQ(runs_for({open_traced, light}), "TLTLTT");
  EXPECT_EQ(runs_for({traced, open_light}), "TLTLLL");
  EXPECT_EQ(runs_for({traced, light}, Stop::at_max), "TLTLTLTL");
  EXPECT_EQ(runs_for({traced}, Stop::at_max), "TTTT");
}

TEST(Schedule, OfAFailedGateGoesOnOnlyForWhatLooksFailedToo) {
  const Check failed{.verdict = Verdict::regressed};
  const Check within{.verdict = Verdict::inconclusive, .wants_runs = true};
  Check beyond = within;
  beyond.undecided = Undecided::beyond_limit;
  EXPECT_EQ(runs_for({failed, within}), "TT");
  EXPECT_EQ(runs_for({failed, beyond}), "TTTT");
  EXPECT_EQ(runs_for({{.verdict = Verdict::regressed, .wants_runs = true}}), "TTTT");
  EXPECT_EQ(runs_for({failed, within}, Stop::at_max), "TTTT");
}

TEST(Schedule, TakesNoExtraRunForACheckThatOnlyReports) {
  EXPECT_EQ(runs_for({{.budget = {.gate = false}, .wants_runs = true}}), "TT");
}

TEST(Schedule, TakesAtOnceTheRunsThatACheckIsLikelyToNeed) {
  const auto at_once = [](int taken, std::optional<int> deciding_runs) {
    const std::vector<Check> checks{
        {.wants_runs = true, .deciding_runs = deciding_runs},
        {.budget = {.gate = false}, .wants_runs = true, .deciding_runs = 14}};
    return worth_taking(runs_to_come({.runs = taken}, checks, {3, 15}, Stop::when_decided, true),
                        4);
  };
  EXPECT_EQ(at_once(1, 10), 2U);
  EXPECT_EQ(at_once(3, 10), 7U);
  EXPECT_EQ(at_once(3, 40), 12U);
  EXPECT_EQ(at_once(3, 5), 4U);
  EXPECT_EQ(at_once(3, std::nullopt), 4U);
  EXPECT_EQ(at_once(13, 14), 2U);
}

TEST(BalancedOrder, LetsEachSideLeadOnceInTwoRoundsAndIsOtherwiseRandom) {
  BalancedOrder order(1);
  std::set<bool> leaders;
  for (int pair = 0; pair < 20; ++pair) {
    const bool first = order.base_goes_first();
    EXPECT_NE(order.base_goes_first(), first);
    leaders.insert(first);
  }
  EXPECT_EQ(leaders.size(), 2U);
}

}  // namespace
}  // namespace perfgate::test
