#include <gmock/gmock.h>

#include "framework/gate/default_budgets.hpp"
#include "tests/framework/gate/gating.hpp"

namespace perfgate::test {
namespace {

using CaseTimes = std::map<std::string, double>;

/// The launches of the whole run are as many as fitted into its time.
Measurement benchmarked(const CaseTimes& cases, double launches = 1000, double share = 0.9) {
  Measurement measurement = launching({{"softmax", launches, 1e8 / launches, 64}});
  measurement[{subjects::k_harness}].figures[k_share].samples.assign(3, share);
  for (const auto& [name, time] : cases) {
    for (const char* metric : {"kernel_time", "real_time"}) {
      measurement[{subjects::k_benchmark, name}].figures[metric].samples.assign(3, time);
    }
  }
  return measurement;
}

Measurement tested(const CaseTimes& tests) {
  Measurement measurement = launching({{"softmax", 1000, 1e5}});
  for (const auto& [name, time] : tests) {
    Record& range = measurement[{subjects::k_ranges, name}];
    range.facts = {{k_one_range, name}, {k_is_test, "pytest"}};
    range.figures["kernel_time"].samples.assign(3, time);
  }
  return measurement;
}

std::vector<std::string> defaults_of(const Measurement& measurement) {
  std::vector<std::string> names;
  for (const Budget& budget : default_budgets(nullptr, measurement)) {
    names.push_back(budget.metric + " " + to_string(budget.scope));
  }
  return names;
}

int exit_between(const Measurement& baseline, const Measurement& current) {
  return exit_of(judge({}, {&baseline, current}, {}));
}

TEST(CaseBudgets, TakeThePlaceOfTotalsThatFollowTheHarness) {
  using ::testing::ElementsAre;
  EXPECT_THAT(defaults_of(benchmarked({{"a", 1e5}})), ElementsAre("kernel_time benchmark:*"));
  EXPECT_THAT(defaults_of(benchmarked({{"a", 0}})), ElementsAre("real_time benchmark:*"));
  EXPECT_THAT(defaults_of(benchmarked({{"a", 1e5}}, 1000, 0.01)),
              ElementsAre("kernel_time ", "kernel_time benchmark:*"));
  EXPECT_EQ(exit_between(benchmarked({{"a", 1e5}}), benchmarked({{"a", 1e5}}, 300)), 0);
  const Measurement baseline = benchmarked({{"a", 1e5}});
  EXPECT_FALSE(judge({}, {&baseline, benchmarked({{"a", 3e5}}, 300)}, {}).kernels);
}

TEST(CaseBudgets, MatchEveryTestUnlessThereIsJustOne) {
  using ::testing::ElementsAre;
  EXPECT_THAT(defaults_of(tested({{"test_a", 1}, {"test_b[1]", 1}})),
              ElementsAre("kernel_time range:test_*"));
  EXPECT_THAT(defaults_of(tested({{"test_a", 1}, {"testB", 1}, {"bench_c", 1}})),
              ElementsAre("kernel_time range:bench_*", "kernel_time range:test*"));
  EXPECT_THAT(defaults_of(tested({{"test_a", 1}})), ElementsAre("kernel_time ", "kernel_count "));
}

TEST(CaseBudgets, AllowTheShortestCasesTheirJitter) {
  const Measurement baseline = benchmarked({{"short", 2000}, {"long", 1e5}});
  EXPECT_EQ(exit_between(baseline, benchmarked({{"short", 2200}, {"long", 1e5}})), 0);
  EXPECT_EQ(exit_between(baseline, benchmarked({{"short", 2400}, {"long", 1e5}})), 1);
  EXPECT_EQ(exit_between(baseline, benchmarked({{"short", 2000}, {"long", 1.1e5}})), 1);
  const Measurement tests = tested({{"test_a", 5e3}, {"test_b", 0}});
  EXPECT_EQ(exit_between(tests, tested({{"test_a", 9e3}, {"test_b", 3e3}})), 0);
  EXPECT_EQ(exit_between(tests, tested({{"test_a", 9e4}, {"test_b", 0}})), 1);
}

TEST(CaseBudgets, WaitForABaselineWithCasesAndMissOneThatIsGone) {
  const Measurement earlier = launching({{"softmax", 1000, 1e5, 64}});
  EXPECT_EQ(exit_between(earlier, benchmarked({{"a", 1e5}})), 0);
  EXPECT_EQ(exit_between(earlier, tested({{"test_a", 1}, {"test_b", 1}})), 0);
  EXPECT_EQ(exit_between(benchmarked({{"a", 1e5}, {"b", 1e5}}), benchmarked({{"a", 1e5}})), 3);
}

TEST(CaseBudgets, ThatFailSayWhatBecameOfTheMainKernel) {
  const auto with_kernel = [](double time, const char* kernel, const char* shape) {
    Measurement measurement = benchmarked({{"a", time}});
    measurement[{subjects::k_benchmark, "a"}].facts = {{subjects::k_kernel, kernel},
                                                       {k_shape, shape}};
    return measurement;
  };
  const Measurement baseline = with_kernel(1e5, "k", "block 128");
  const auto note_on = [&](const Measurement& current) {
    return judge({}, {&baseline, current}, {}).checks.at(0).note;
  };
  EXPECT_EQ(note_on(with_kernel(1e5, "k", "block 512")), "");
  EXPECT_EQ(note_on(with_kernel(3e5, "k", "block 512")),
            "its main kernel, k, has block 512, and had block 128");
  EXPECT_EQ(note_on(with_kernel(3e5, "j", "block 128")), "its main kernel is j, and was k");
}

}  // namespace
}  // namespace perfgate::test
