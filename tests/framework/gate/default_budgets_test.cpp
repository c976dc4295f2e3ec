#include <gmock/gmock.h>

#include "tests/framework/gate/gating.hpp"

namespace perfgate::test {
namespace {

/// A second of training, with one figure changed.
Measurement training(const std::string& metric = "wall_time", double value = 1e9) {
  std::map<std::string, double> values{
      {"wall_time", 1e9},       {"step_time", 1e7}, {"gpu_busy_time", 8e8},  {"kernel_time", 8e8},
      {"kernel_count", 20'000}, {"sync_count", 1},  {"alloc_count", 0},      {"memcpy_bytes", 1e8},
      {"pageable_bytes", 0},    {"peak_rss", 2e9},  {"peak_gpu_memory", 1e8}};
  values[metric] = value;
  return steady(values);
}

int exit_by_default(const std::string& metric, double value) {
  const Measurement baseline = training();
  return exit_of(judge({}, {&baseline, training(metric, value)}, {}));
}

TEST(DefaultBudgets, PassWhatCostsNextToNothing) {
  EXPECT_EQ(exit_by_default("kernel_count", 20'020), 0);
  EXPECT_EQ(exit_by_default("sync_count", 2), 0);
  EXPECT_EQ(exit_by_default("alloc_count", 1), 0);
  EXPECT_EQ(exit_by_default("memcpy_bytes", 1e8 + 400), 0);
  EXPECT_EQ(exit_by_default("pageable_bytes", 400), 0);
  EXPECT_EQ(exit_by_default("peak_gpu_memory", 1.2e8), 0);
}

TEST(DefaultBudgets, FailWhatCostsTimeOrMemory) {
  EXPECT_EQ(exit_by_default("kernel_count", 30'000), 1);
  EXPECT_EQ(exit_by_default("sync_count", 1000), 1);
  EXPECT_EQ(exit_by_default("alloc_count", 1000), 1);
  EXPECT_EQ(exit_by_default("memcpy_bytes", 2e9), 1);
  EXPECT_EQ(exit_by_default("pageable_bytes", 5e8), 1);
  EXPECT_EQ(exit_by_default("peak_gpu_memory", 2e8), 1);
  EXPECT_EQ(exit_by_default("step_time", 1.3e7), 1);
}

TEST(DefaultBudgets, AreNotWidenedByALongStartUp) {
  const Measurement baseline =
      steady({{"wall_time", 1e10}, {"gpu_busy_time", 1e7}, {"sync_count", 1}});
  const Measurement current =
      steady({{"wall_time", 1e10}, {"gpu_busy_time", 1e7}, {"sync_count", 100}});
  EXPECT_EQ(exit_of(judge({}, {&baseline, current}, {})), 1);
}

TEST(DefaultBudgets, CoverTheMemoryOfAHostWorkload) {
  const Measurement baseline = steady({{"wall_time", 1e9}, {"peak_rss", 1e8}});
  EXPECT_EQ(exit_of(judge({}, {&baseline, steady({{"wall_time", 1e9}, {"peak_rss", 2e8}})}, {})),
            1);
}

TEST(WrittenBudgets, StayExact) {
  const Measurement baseline = training();
  const std::vector<Budget> budgets{{.metric = "kernel_count", .max_increase = Allowance{0}}};
  EXPECT_EQ(exit_of(judge(budgets, {&baseline, training("kernel_count", 20'001)}, {})), 1);
}

TEST(WrittenBudgets, OnAScopesCountsLeaveTheDefaultsOnWhereThereIsABaseline) {
  const Scope scope{Scope::Kind::range, "forward"};
  Measurement baseline = training();
  Measurement slower = training("kernel_time", 4e9);
  for (Measurement* run : {&baseline, &slower}) {
    add_steady(*run, scope, {{"sync_count", 0}, {"wall_time", 5}});
  }
  std::vector<Budget> budgets{{.metric = "sync_count", .scope = scope, .max = 0}};
  EXPECT_EQ(exit_of(judge(budgets, {&baseline, slower}, {})), 1);
  EXPECT_EQ(exit_of(judge(budgets, {nullptr, slower}, {})), 0);
  budgets.push_back({.metric = "wall_time", .scope = scope, .max = 10});
  EXPECT_THAT(judge(budgets, {&baseline, slower}, {}).checks, testing::SizeIs(2));
}

TEST(DefaultBudgets, CoverTensorsOnlyAgainstABaselineThatHasThem) {
  const Measurement without = training();
  const Measurement lean = training("peak_tensor_memory", 1e8);
  EXPECT_EQ(exit_of(judge({}, {&without, lean}, {})), 0);
  EXPECT_EQ(exit_of(judge({}, {&lean, training("peak_tensor_memory", 1.4e8)}, {})), 0);
  EXPECT_EQ(exit_of(judge({}, {&lean, training("peak_tensor_memory", 2.7e9)}, {})), 1);
  EXPECT_EQ(exit_of(judge({}, {&lean, without}, {})), 3);
  const Measurement level = training("tensor_memory_growth", 0);
  EXPECT_EQ(exit_of(judge({}, {&level, training("tensor_memory_growth", 512)}, {})), 0);
  EXPECT_EQ(exit_of(judge({}, {&level, training("tensor_memory_growth", 4e6)}, {})), 1);
}

TEST(DefaultBudgets, LeaveOutAPoolThatWasReservedAhead) {
  const Measurement baseline = training();
  Measurement current = training("peak_gpu_memory", 6e10);
  current[subject_of(Scope{})].figures["peak_gpu_memory"].remark = "this is a pool";
  EXPECT_EQ(exit_of(judge({}, {&baseline, current}, {})), 0);
}

}  // namespace
}  // namespace perfgate::test
