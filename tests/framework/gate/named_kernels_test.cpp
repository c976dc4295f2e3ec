#include <gmock/gmock.h>

#include "tests/framework/gate/runs.hpp"

namespace perfgate::test {
namespace {

using testing::HasSubstr;

constexpr const char* k_stem = "triton_poi_fused_add_";

/// Kernels of one family, by number and time.
Run family(const std::map<int, double>& members) {
  std::vector<Launches> kernels;
  double sum = 0;
  for (const auto& [number, time] : members) {
    kernels.push_back({k_stem + std::to_string(number), 1, time});
    sum += time;
  }
  perfgate::Run run = launching(kernels);
  add_steady(run, {Scope::Kind::kernel, k_stem + std::string("3")}, {{"kernel_time", sum}});
  return run;
}

Check check_of_third(const Run* baseline, const Run& current,
                     Budget budget = {.max_increase = Allowance{0.03}}) {
  budget.metric = "kernel_time";
  budget.scope = {Scope::Kind::kernel, k_stem + std::string("3")};
  return check_budgets({&budget, 1}, baseline, current, {}).at(0);
}

TEST(ANamedKernel, IsNeitherDilutedByItsNamesakesNorBlamedForThem) {
  const perfgate::Run baseline = family({{3, 10}, {4, 1000}});
  const Check tripled = check_of_third(&baseline, family({{3, 30}, {4, 1000}}));
  EXPECT_EQ(tripled.verdict, Verdict::regressed);
  EXPECT_EQ(tripled.current, 30);
  EXPECT_EQ(check_of_third(&baseline, family({{3, 10}, {4, 2000}})).verdict, Verdict::passed);
}

TEST(ANamedKernel, IsFollowedWhenItsNumberGoesToAnother) {
  const perfgate::Run baseline = family({{3, 10}, {4, 1000}});
  const Check same = check_of_third(&baseline, family({{2, 10}, {3, 1000}}));
  EXPECT_EQ(same.verdict, Verdict::passed);
  EXPECT_THAT(same.note, HasSubstr("add_2"));
  EXPECT_EQ(check_of_third(&baseline, family({{2, 30}, {3, 1000}})).verdict, Verdict::regressed);
}

TEST(ANamedKernel, ThatNoBaselineHasStandsForEachOfItsFamily) {
  const perfgate::Run baseline = family({{5, 10}, {6, 1000}});
  EXPECT_EQ(check_of_third(&baseline, baseline).verdict, Verdict::passed);
  EXPECT_EQ(check_of_third(&baseline, family({{5, 30}, {6, 1000}})).verdict, Verdict::regressed);
}

TEST(ANamedKernel, HasAFixedLimitToItself) {
  EXPECT_EQ(check_of_third(nullptr, family({{3, 10}, {4, 1000}}), {.max = 20}).verdict,
            Verdict::passed);
}

}  // namespace
}  // namespace perfgate::test
