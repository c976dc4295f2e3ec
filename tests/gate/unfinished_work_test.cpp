#include "framework/gate/unfinished_work.hpp"

#include <gtest/gtest.h>

namespace perfgate {
namespace {

bool is_doubted(Verdict verdict, double time, int before, int after) {
  Check check{.budget = {.metric = "wall_time", .max_increase = Allowance{0.1}},
              .unit = Unit::nanoseconds,
              .verdict = verdict,
              .baseline = 100,
              .current = time};
  doubt_unfinished_work(check, Run{.unfinished = before}, Run{.unfinished = after});
  EXPECT_EQ(check.verdict, check.undecided ? Verdict::inconclusive : verdict);
  return check.undecided;
}

TEST(UnfinishedWork, ThatIsNewMakesAGainUndecided) {
  EXPECT_TRUE(is_doubted(Verdict::improved, 85, 0, 1));
  EXPECT_TRUE(is_doubted(Verdict::passed, 40, 1, 2));
}

TEST(UnfinishedWork, IsHarmlessWithoutAGainOrIfTheBaselineHadItToo) {
  EXPECT_FALSE(is_doubted(Verdict::passed, 97, 0, 1));
  EXPECT_FALSE(is_doubted(Verdict::regressed, 150, 0, 1));
  EXPECT_FALSE(is_doubted(Verdict::improved, 40, 1, 1));
}

}  // namespace
}  // namespace perfgate
