#include <gmock/gmock.h>

#include "tests/framework/gate/gating.hpp"

namespace perfgate::test {
namespace {

using testing::HasSubstr;

constexpr const char* k_stem = "triton_poi_fused_add_";

/// Kernels of one family, by number and time.
Measurement family(const std::map<int, double>& members) {
  std::vector<Launches> kernels;
  double sum = 0;
  for (const auto& [number, time] : members) {
    kernels.push_back({k_stem + std::to_string(number), 1, time});
    sum += time;
  }
  Measurement run = launching(kernels);
  add_steady(run, {Scope::Kind::kernel, k_stem + std::string("3")}, {{"kernel_time", sum}});
  return run;
}

Check check_of_third(const Measurement* baseline, const Measurement& current,
                     Budget budget = {.max_increase = Allowance{0.03}}) {
  budget.metric = "kernel_time";
  budget.scope = {Scope::Kind::kernel, k_stem + std::string("3")};
  return check_budgets({&budget, 1}, {baseline, current}, {}).at(0);
}

TEST(ANamedKernel, IsNeitherDilutedByItsNamesakesNorBlamedForThem) {
  const Measurement baseline = family({{3, 10}, {4, 1000}});
  const Check tripled = check_of_third(&baseline, family({{3, 30}, {4, 1000}}));
  EXPECT_EQ(tripled.verdict, Verdict::regressed);
  EXPECT_EQ(tripled.current, 30);
  EXPECT_EQ(check_of_third(&baseline, family({{3, 10}, {4, 2000}})).verdict, Verdict::passed);
}

TEST(ANamedKernel, IsFollowedWhenItsNumberGoesToAnother) {
  const Measurement baseline = family({{3, 10}, {4, 1000}});
  const Check same = check_of_third(&baseline, family({{2, 10}, {3, 1000}}));
  EXPECT_EQ(same.verdict, Verdict::passed);
  EXPECT_THAT(same.note, HasSubstr("add_2"));
  EXPECT_EQ(check_of_third(&baseline, family({{2, 30}, {3, 1000}})).verdict, Verdict::regressed);
}

TEST(ANamedKernel, ThatNoBaselineHasStandsForEachOfItsFamily) {
  const Measurement baseline = family({{5, 10}, {6, 1000}});
  EXPECT_EQ(check_of_third(&baseline, baseline).verdict, Verdict::passed);
  EXPECT_EQ(check_of_third(&baseline, family({{5, 30}, {6, 1000}})).verdict, Verdict::regressed);
}

/// The third is launched that often and takes that long each time, and the fourth is far heavier.
Measurement launching_third(double count, double each, double count_of_fourth = 10) {
  Measurement run = launching({{k_stem + std::string("3"), count, each, 1},
                               {k_stem + std::string("4"), count_of_fourth, 10'000, 2}});
  add_steady(run, {Scope::Kind::kernel, k_stem + std::string("3")},
             {{"kernel_time", typical_of(run, "kernel_time")}});
  return run;
}

TEST(ANamedKernel, ThatLosesALaunchAnswersOnlyForItselfAndWhatItsNamesakesGained) {
  const Measurement baseline = launching_third(10, 10);
  EXPECT_EQ(check_of_third(&baseline, launching_third(9, 40)).verdict, Verdict::regressed);
  EXPECT_EQ(check_of_third(&baseline, launching_third(9, 10)).verdict, Verdict::improved);
  EXPECT_EQ(check_of_third(&baseline, launching_third(9, 10, 11)).current, 10'090);
}

TEST(ANamedKernel, HasAFixedLimitToItself) {
  EXPECT_EQ(check_of_third(nullptr, family({{3, 10}, {4, 1000}}), {.max = 20}).verdict,
            Verdict::passed);
}

}  // namespace
}  // namespace perfgate::test
