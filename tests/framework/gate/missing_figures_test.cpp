#include <gmock/gmock.h>

#include "tests/framework/gate/gating.hpp"

namespace perfgate::test {
namespace {

using testing::HasSubstr;

Measurement benchmarks(const std::vector<std::string>& ran,
                       const std::vector<std::string>& skipped = {}) {
  Measurement run = steady({});
  for (const std::string& name : ran) {
    add_steady(run, {Scope::Kind::benchmark, name}, {{"real_time", 100}});
  }
  for (const std::string& name : skipped) {
    series_in(run, "real_time", {Scope::Kind::benchmark, name}).missing = Series::k_skipped;
  }
  return run;
}

TEST(Benchmarks, MayBeAddedInAPairedChange) {
  const Measurement base = benchmarks({"find"});
  EXPECT_EQ(exit_of(judge({}, {&base, benchmarks({"find", "sort"}), Diff::Taken::in_turns}, {})),
            0);
  EXPECT_EQ(exit_of(judge({}, {&base, benchmarks({"find", "sort"})}, {})), 4);
}

TEST(Benchmarks, ThatAreAddedKeepTheirFixedLimits) {
  const Measurement base = benchmarks({"find"});
  const std::vector<Budget> budgets{{.metric = "real_time",
                                     .scope = {Scope::Kind::benchmark, "s*"},
                                     .max = 50,
                                     .max_increase = Allowance{0.1}}};
  EXPECT_EQ(
      exit_of(judge(budgets, {&base, benchmarks({"find", "sort"}), Diff::Taken::in_turns}, {})), 1);
}

TEST(Benchmarks, MayGoOrBeSkippedOnceThatIsAccepted) {
  const Measurement base = benchmarks({"find", "sort"});
  for (const Measurement& head : {benchmarks({"find"}), benchmarks({"find"}, {"sort"})}) {
    EXPECT_EQ(exit_of(judge({}, {&base, head, Diff::Taken::in_turns}, {})), 3);
    EXPECT_EQ(exit_of(judge({}, {&base, head, Diff::Taken::in_turns}, {.accepted = true})), 0);
  }
}

TEST(Benchmarks, ThatSkipThemselvesPassAFixedLimitOnlyOnceBlessed) {
  const std::vector<Budget> budgets{
      {.metric = "real_time", .scope = {Scope::Kind::benchmark, "*"}, .max = 1e6}};
  const Measurement run = benchmarks({"parse"}, {"gemm"});
  EXPECT_EQ(exit_of(judge(budgets, {nullptr, run}, {})), 4);
  const WorkloadReport blessed = judge(budgets, {&run, run}, {});
  EXPECT_EQ(exit_of(blessed), 0);
  EXPECT_THAT(blessed.notes, testing::Contains(HasSubstr("gemm")));
  EXPECT_EQ(exit_of(judge(budgets, {nullptr, benchmarks({}, {"gemm"})}, {})), 3);
}

TEST(AnOldBaseline, IsNotComparedOnAFigureThatWasRedefinedForItsWorkload) {
  Measurement baseline = steady({{"kernel_time", 185}, {"sync_count", 4}});
  baseline.definitions = 1;
  Measurement current = steady({{"kernel_time", 150}, {"sync_count", 4}});
  EXPECT_EQ(judge({}, {&baseline, current}, {}).outcome, Verdict::improved);

  current.redefined = {"kernel_time", "sync_count"};
  const std::vector<Check> checks = check_budgets({}, {&baseline, current}, {});
  EXPECT_EQ(checks.at(0).verdict, Verdict::no_baseline);
  EXPECT_THAT(checks.at(0).note, HasSubstr("perfgate bless"));
  EXPECT_EQ(checks.at(1).verdict, Verdict::passed);

  baseline.definitions = k_definitions;
  EXPECT_EQ(judge({}, {&baseline, current}, {}).outcome, Verdict::improved);
}

TEST(ADefaultBudget, ThatNeitherSideCanMeasureIsNamed) {
  Measurement run = steady({{"kernel_time", 150}});
  series_in(run, "memcpy_bytes").missing = "CUPTI refused to trace migrations";
  EXPECT_THAT(
      judge({}, {&run, run}, {}).notes,
      testing::Contains("Not checked: memcpy_bytes, as CUPTI refused to trace migrations."));
}

}  // namespace
}  // namespace perfgate::test
