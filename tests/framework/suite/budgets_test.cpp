#include <string>
#include <vector>

#include "tests/framework/suite/parsing.hpp"

namespace perfgate::test {
namespace {

Budget budget_of(const std::string& line) {
  return first_workload(workload_with("[workload.budgets]\n" + line)).budgets.at(0);
}

/// "SCOPE METRIC" for each budget.
std::vector<std::string> labels_of(const Workload& workload) {
  std::vector<std::string> labels;
  labels.reserve(workload.budgets.size());
  for (const Budget& budget : workload.budgets) {
    labels.push_back(to_string(budget.scope) + " " + budget.metric);
  }
  return labels;
}

/// Each text is line 5, below the header of the budgets.
void expect_budget_mistakes(const std::vector<Mistake>& mistakes) {
  expect_mistakes(workload_with("[workload.budgets]"), mistakes);
}

TEST(SuiteBudgets, ReadBoundsInTheMetricsUnit) {
  EXPECT_EQ(budget_of("kernel_time = { max = '2\u00b5s' }").max, 2000);
  EXPECT_EQ(budget_of("kernel_time = { max = 0 }").max, 0);
  EXPECT_EQ(budget_of("h2d_bytes = { max = '120mb' }").max, 120e6);
  EXPECT_EQ(budget_of("h2d_bytes = { min = '1.5 GiB' }").min, 1'610'612'736);
  EXPECT_EQ(budget_of("h2d_bytes = { max = 9007199254740991 }").max, 9'007'199'254'740'991.0);
  EXPECT_EQ(budget_of("sync_count = { max = '12' }").max, 12);
  EXPECT_EQ(budget_of("sync_count = { min = 4, max = 4 }").min, 4);
  EXPECT_EQ(budget_of("gpu_idle_fraction = { max = '85%' }").max, 0.85);
  EXPECT_EQ(budget_of("gpu_idle_fraction = { max = 0.85 }").max, 0.85);
}

TEST(SuiteBudgets, ReadTheLeastChangeAsAnAmountBesideALimitOnAChange) {
  EXPECT_EQ(budget_of("kernel_time = { max_increase = '5%', min_change = '2us' }").min_change,
            2000);
  expect_budget_mistakes(
      {{"kernel_time = { min_change = '5%' }", "5:30", "is a share", "max_increase"},
       {"kernel_time = { min_change = 5 }", "5:30", "needs a unit", "5 ms"},
       {"kernel_time = { min_change = '5us', max = '1s' }", "5:1", "no change", "remove"}});
}

TEST(SuiteBudgets, ReadEnergyOnlyWithItsUnit) {
  EXPECT_EQ(budget_of("gpu_energy = { max = '2 Wh' }").max, 7200);
  const Allowance allowance =
      budget_of("gpu_energy = { max_increase = '5 J' }").max_increase.value();
  EXPECT_EQ(allowance.amount, 5);
  EXPECT_FALSE(allowance.relative);
  expect_budget_mistakes({{"gpu_energy = { max = 250 }", "5:22", "needs a unit", "250 J"},
                          {"gpu_energy = { max = '2 s' }", "5:22", "wrong unit", "250 J"},
                          {"wall_time = { max = '2 J' }", "5:21", "wrong unit", "5 ms"}});
}

TEST(SuiteBudgets, TellRelativeAllowancesFromAbsoluteOnes) {
  const auto increase = [](const std::string& metric, const std::string& value) {
    return budget_of(metric + " = { max_increase = " + value + " }").max_increase;
  };
  EXPECT_EQ(increase("kernel_time", "'5 %'"), (Allowance{0.05, true}));
  EXPECT_EQ(increase("kernel_time", "'200%'"), (Allowance{2, true}));
  EXPECT_EQ(increase("kernel_time", "'5 ms'"), (Allowance{5e6, false}));
  EXPECT_EQ(increase("kernel_time", "0"), (Allowance{0, false}));
  EXPECT_EQ(increase("h2d_bytes", "'1 MB'"), (Allowance{1e6, false}));
  EXPECT_EQ(increase("h2d_bytes", "512"), (Allowance{512, false}));
  EXPECT_EQ(increase("sync_count", "3"), (Allowance{3, false}));
  EXPECT_EQ(increase("gpu_idle_fraction", "'10pp'"), (Allowance{0.1, false}));
  EXPECT_EQ(increase("gpu_idle_fraction", "'10%'"), (Allowance{0.1, true}));
  EXPECT_EQ(budget_of("kernel_count = { max_decrease = '2%' }").max_decrease,
            (Allowance{0.02, true}));
}

TEST(SuiteBudgets, MayOnlyReport) {
  EXPECT_EQ(budget_of("wall_time = { gate = false }"),
            (Budget{.metric = "wall_time", .gate = false, .place = {"s.toml", 5, 1}}));
}

TEST(SuiteBudgets, RefuseAWrongOrMissingUnit) {
  expect_budget_mistakes({
      {"kernel_time.max = 5", "5:19", "max '5' needs a unit: kernel_time is a time", "5 ms"},
      {"kernel_time.max = '5 MB'", "5:19", "wrong unit", "5 ms"},
      {"kernel_time.max = '5%'", "5:19", "wrong unit", "use max_increase"},
      {"kernel_time.max = '5 parsecs'", "5:19", "unknown unit 'parsecs'", "ms"},
      {"h2d_bytes.max = '120m'", "5:17", "h2d_bytes is a size", "120 MB"},
      {"sync_count.max = '1 kB'", "5:18", "sync_count is a count", "without a unit"},
      {"gpu_idle_fraction.max = 85", "5:25", "more than 100%", "did you mean \"85%\"?"},
      {"gpu_idle_fraction.max = '150%'", "5:25", "more than 100%", "from 0 to 1"},
      {"gpu_idle_fraction.max = '10pp'", "5:25", "wrong unit", "percentage"},
      {"kernel_time.max_increase = 2", "5:28", "needs a unit", "\"2%\", or a time"},
      {"kernel_time.max_increase = '2pp'", "5:28", "wrong unit", "2%"},
      {"gpu_idle_fraction.max_increase = 0.1", "5:34", "needs a unit", "10pp"},
      {"sync_count.max_increase = 0.05", "5:27", "needs a unit", "2%"},
  });
}

TEST(SuiteBudgets, RefuseLimitsThatMeanNothing) {
  expect_budget_mistakes({
      {"sync_count.max = -1", "5:18", "negative", "sign"},
      {"sync_count.max = nan", "5:18", "'nan'", "number"},
      {"sync_count.max = inf", "5:18", "'inf'", "number"},
      {"kernel_time.max = '1e308 h'", "5:19", "too large", "exponent"},
      {"sync_count.max = true", "5:18", "not a boolean", "number"},
      {"sync_count.max_decrease = '101%'", "5:27", "never be exceeded", "at most 100"},
      {"gpu_idle_fraction.max_increase = '101pp'", "5:34", "never be exceeded", "at most 100"},
      {"sync_count = { min = 5, max = 4 }", "5:1", "min 5 above max 4", "swap"},
      {"sync_count = {}", "5:1", "sets no limit", "gate = false"},
      {"sync_count = { gate = true }", "5:1", "sets no limit", "gate = false"},
      {"sync_count.gate = 'no'", "5:19", "true or false", "without quotes"},
      {"kernel_time = '2%'", "5:15", "a table", "kernel_time = { max_increase = \"2%\" }"},
      {"sync_count = 0", "5:14", "a table", "sync_count = { max = 0 }"},
      {"kernel_tim.max = 0", "5:1", "unknown metric 'kernel_tim'", "'kernel_time'?"},
      {"kernel_time.max_increse = 0", "5:13", "unknown key", "'max_increase'?"},
      {"", "4:1", "'budgets' is empty", "remove it"},
  });
}

TEST(SuiteScopes, KeepTheOrderWritten) {
  const Workload workload = first_workload(workload_with(R"(
[workload.ranges.forward]
sync_count = { max = 0 }
[workload.budgets]
wall_time = { max = "1 s" }
kernel_time = { max = "1 s" }
[workload.kernels."*gemm*"]
kernel_time = { max = "1 s" }
[workload.ranges.backward]
sync_count = { max = 0 }
)"));
  EXPECT_THAT(labels_of(workload),
              ElementsAre("range:forward sync_count", " wall_time", " kernel_time",
                          "kernel:*gemm* kernel_time", "range:backward sync_count"));
  EXPECT_EQ(workload.budgets.at(3).place, (Place{"s.toml", 11, 1}));
}

TEST(SuiteScopes, RefuseFiguresAndEachThatCannotWork) {
  expect_workload_mistakes({
      {"figures.wall_time.max = 1", "4:9", "name of a metric", "another name"},
      {"figures.a = { regex = '(', max = 1 }", "4:23", "no ECMAScript regex", "one group"},
      {"figures.a = { regex = '(a)(b)', max = 1 }", "4:23", "2 groups", "(?:"},
      {"figures.a = { json = 'a', regex = '(a)', max = 1 }", "4:27", "both", "remove one"},
      {"figures.a = { regx = '(a)', max = 1 }", "4:15", "unknown key", "'regex'"},
      {"ranges.a.each = true", "4:8", "has no budget", "kernel_time"},
      {"ranges.a = { each = true, instructions.max = 1 }", "4:27", "for each name",
       "without 'each'"},
  });
}

TEST(SuiteScopes, RefuseWhatCannotBeMeasured) {
  expect_workload_mistakes({
      {"kernels.a.h2d_bytes.max = 0", "4:11", "h2d_bytes cannot be measured", "kernel_time"},
      {"ranges.a.peak_rss.max = 0", "4:10", "for 'range:a'", "[workload.budgets]"},
      {"[workload.kernels.a]", "4:1", "'a' is empty", "remove it"},
      {"[workload.ranges]", "4:1", "'ranges' is empty", "[workload.ranges.\"GLOB\"]"},
      {"kernels.kernel_time.max = 0", "4:9", "no glob", "[workload.kernels.\"GLOB\"]"},
      {"kernels.''.kernel_time.max = 0", "4:9", "glob is empty", "*"},
      {"ranges.net.fwd.sync_count.max = 0", "4:12", "unknown metric 'fwd'", "\"net.fwd\""},
      {"source = 'host'\nbudgets.sync_count.max = 0", "5:9", "measure sync_count", "wall_time"},
      {"source = 'host'\nkernels.a.kernel_time.max = 0", "5:11", "measure kernels", "probe"},
      {"ranges.a.sync_count.max = 0\nranges.'${R:-a}'.sync_count.max = 1", "5:18",
       "the other is at s.toml:4:10", "remove one"},
  });
}

constexpr auto k_default_budgets = R"([defaults.budgets]
kernel_time = { max = "1 s", max_increase = "2%" }
wall_time = { max_increase = "10%" }
[defaults.kernels.gemm]
kernel_time = { max_increase = "3%" }
)";

TEST(SuiteDefaultBudgets, AreReplacedWholeForEachScopeAndMetric) {
  const Workload workload =
      first_workload(k_default_budgets + workload_with("budgets.kernel_time.max = '2 s'"));
  ASSERT_THAT(labels_of(workload),
              ElementsAre(" wall_time", "kernel:gemm kernel_time", " kernel_time"));
  EXPECT_EQ(workload.budgets[2],
            (Budget{.metric = "kernel_time", .max = 2e9, .place = {"s.toml", 9, 9}}));
}

TEST(SuiteDefaultBudgets, AreLeftOutWhereTheSourceCannotMeasureThem) {
  EXPECT_THAT(labels_of(first_workload(k_default_budgets + workload_with("source = 'host'"))),
              ElementsAre(" wall_time"));
}

}  // namespace
}  // namespace perfgate::test
