#include <gmock/gmock.h>

#include "framework/runner/installation.hpp"
#include "framework/runner/sources/counter_run.hpp"
#include "tests/support/cli.hpp"

namespace perfgate::test::counter_runs {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class CounterGate : public testing::Test {
 protected:
  void SetUp() override {
    if (!built_with_cuda()) {
      GTEST_SKIP() << "this build has no CUDA probe";
    }
  }

  void suite(const std::string& keys) const {
    box.write(
        "s.toml",
        "[[workload]]\nname = 'w'\ncommand = ['counting_workload']\nruns = { min = 2, max = 3 }\n" +
            keys);
  }
  std::string logs() const { return box.sh("ls perfgate-out/logs/s/w | xargs").out; }
  std::string notes() const { return box.workload().at("notes").dump(); }
  std::string finding() const { return box.workload().at("findings").at(0).at("summary"); }

  static constexpr auto k_explained =
      "counters = 'explain'\nbudgets.kernel_time.max_increase = '2%'";
  Sandbox box;
};

TEST_F(CounterGate, CatchesAFifthOfAPercentInRunsOfItsOwn) {
  suite("budgets.instructions.max_increase = '0.1%'\nbudgets.kernel_time.max = '20 ms'");
  ASSERT_EQ(box.sh("perfgate bless s.toml && perfgate run --strict s.toml").code, 0);
  EXPECT_EQ(logs(), "counters-1.log counters-2.log run-1.log run-2.log\n");
  EXPECT_EQ(box.check("instructions").at("current"), 1e7);
  EXPECT_EQ(box.check("instructions").at("run_kind"), "counters");
  EXPECT_THAT(box.check("kernel_time").at("current_samples"), ElementsAre(1e7, 1e7));

  EXPECT_EQ(box.sh("FACTOR=1.002 perfgate run s.toml").code, 1);
  EXPECT_EQ(box.check("instructions").at("note"),
            "k moved the most, by +20,000; extrapolated from 3 of 10 launches");
}

TEST_F(CounterGate, DoesNotCompareSumsThatWereExtrapolatedFromOtherLaunches) {
  const std::string budget = "budgets.instructions.max_increase = '0.1%'\n";
  suite(budget);
  ASSERT_EQ(box.sh("perfgate bless s.toml").code, 0);
  suite(budget + "counter_launches = 10");
  EXPECT_EQ(box.sh("perfgate run s.toml").code, 4);
  EXPECT_THAT(box.check("instructions").at("note"), HasSubstr("counter_launches = 3"));
  suite(budget + "budgets.instructions.max = 1.5e7\ncounter_launches = 10");
  EXPECT_EQ(box.sh("FACTOR=2 perfgate run s.toml").code, 1);
  EXPECT_EQ(box.check("instructions").at("verdict"), "over_budget");
}

TEST_F(CounterGate, ExplainsAFailedBudgetOnACounter) {
  suite("counters = 'explain'\nbudgets.instructions.max_increase = '0.1%'");
  ASSERT_EQ(box.sh("perfgate bless s.toml").code, 0);
  EXPECT_EQ(box.sh("FACTOR=2 perfgate run s.toml").code, 1);
  EXPECT_THAT(finding(), HasSubstr("(2.0 times)"));
}

TEST_F(CounterGate, HoldsFloorsAndPerfworksNames) {
  suite(R"(counter_launches = 10
kernels.k.instructions.max_decrease = "1%"
budgets.achieved_occupancy.min = "50%"
budgets.gld_throughput.min = "30 GB/s"
budgets."smsp__inst_executed.sum".min = 9e6)");
  ASSERT_EQ(box.sh("perfgate bless s.toml && perfgate run --strict s.toml").code, 0);
  EXPECT_EQ(box.check("gld_throughput").at("current"), 32e9);
  EXPECT_EQ(box.check("achieved_occupancy").at("note"), "");
  EXPECT_EQ(box.sh("FACTOR=0.8 perfgate run s.toml").code, 1);
  EXPECT_EQ(box.check("instructions", "kernel:k").at("verdict"), "regressed");
  EXPECT_EQ(box.check("smsp__inst_executed.sum").at("verdict"), "over_budget");
}

TEST_F(CounterGate, ABudgetThatCannotBeReadIsInvalidAndSpoilsNoOther) {
  suite("budgets.instructions.max = 1e9\nbudgets.kernel_count.max = 10");
  for (const auto& [fault, cause] : {std::pair("forbidden", "NVreg_RestrictProfilingToAdminUsers"),
                                     {"crash", "logs/s/w/counters-1.log"},
                                     {"hang", "a launch of barrier did not end within 0.1 s"}}) {
    const std::string settings = std::string("PERFGATE_COUNTER_DEADLINE=0.1 FAULT=") + fault;
    EXPECT_EQ(box.sh(settings + " perfgate run s.toml").code, 3);
    EXPECT_EQ(box.check("instructions").at("verdict"), "invalid");
    EXPECT_THAT(box.check("instructions").at("note"), HasSubstr(cause));
    EXPECT_EQ(box.check("kernel_count").at("verdict"), "passed");
    EXPECT_EQ(box.sh(settings + " perfgate bless s.toml").code, 3);
    EXPECT_FALSE(box.has("baselines/s"));
  }
}

TEST_F(CounterGate, NamesTheLogsOfFailedRunsWhereAMergeHasPutThem) {
  box.write("cpu/s.toml", "[[workload]]\nname = 'w'\nsource = 'host'\ncommand = ['true']");
  suite(k_explained);
  ASSERT_EQ(box.sh("perfgate bless s.toml").code, 0);
  suite(std::string(k_explained) + "\nbudgets.instructions.max = 1e9");
  box.sh(R"(FAULT=crash FACTOR=2 perfgate run s.toml --out on-gpu
      perfgate run cpu/s.toml --out on-cpu; perfgate merge on-gpu on-cpu --out both)");
  for (const std::string file : {"report.json", "runs.json"}) {
    const Outcome named =
        box.sh("cd both && ls $(grep -o 'logs/[^)]*' " + file + " | sort -u) | sed 's,.*/,,'");
    EXPECT_EQ(named.out, "counters-1.log\nexplain.log\n") << file << named.err;
  }
}

TEST_F(CounterGate, ExplainsOnlyAfterAKernelCheckFails) {
  suite(k_explained);
  ASSERT_EQ(box.sh("perfgate bless s.toml && perfgate run s.toml").code, 0);
  EXPECT_EQ(logs(), "run-1.log run-2.log\n");
  EXPECT_EQ(box.sh("FACTOR=2 perfgate run s.toml").code, 1);
  EXPECT_THAT(finding(), HasSubstr("instructions went from 1,000,000 to 2,000,000 (2.0 times)"));
}

TEST_F(CounterGate, ExplainsBothSidesOfAPairedRun) {
  suite(k_explained);
  box.sh("mkdir old && cp s.toml old && printf '\\nenv.FACTOR = \"3\"' >> s.toml");
  EXPECT_EQ(box.sh("perfgate run s.toml --against old").code, 1);
  EXPECT_THAT(box.workload().at("findings").dump(), HasSubstr("(3.0 times)"));
}

TEST_F(CounterGate, SkipsAnExplanationWithTheRemedyAndKeepsTheVerdict) {
  suite(k_explained);
  const Outcome blessing = box.sh("FAULT=forbidden perfgate bless s.toml");
  EXPECT_EQ(blessing.code, 0);
  EXPECT_THAT(blessing.out, HasSubstr("CAP_SYS_ADMIN"));
  EXPECT_EQ(box.sh("FACTOR=2 perfgate run s.toml").code, 1);
  EXPECT_THAT(notes(), HasSubstr("The baseline has no counters for the slower kernel"));

  ASSERT_EQ(box.sh("perfgate bless s.toml").code, 0);
  EXPECT_EQ(box.sh("FAULT=forbidden FACTOR=2 perfgate run s.toml").code, 1);
  EXPECT_THAT(notes(), HasSubstr("CAP_SYS_ADMIN"));
  EXPECT_THAT(finding(), testing::StartsWith("A kernel got slower."));
}

TEST_F(CounterGate, ProfilePrintsCountersAloneAndKeepsThemInItsTrace) {
  const Outcome printed = box.sh(
      "perfgate profile --metrics instructions,achieved_occupancy --format json -o t.trace -- sh "
      "-c 'echo noise; counting_workload'");
  ASSERT_EQ(printed.code, 0) << printed;
  const nlohmann::json rows = nlohmann::json::parse(printed.out).at("counters");
  EXPECT_EQ(rows.at(0).at("unit"), "%");
  EXPECT_EQ(rows.at(0).at("mean"), 100);
  EXPECT_EQ(rows.at(1).at("mean"), 1e6);
  EXPECT_EQ(rows.at(1).at("count"), 10);
  EXPECT_EQ(rows.at(1).at("profiled"), 3);

  const auto stored = nlohmann::json::parse(box.sh("perfgate stats t.trace --format json").out);
  EXPECT_EQ(stored.at("counters"), rows);
  EXPECT_EQ(stored.at("metrics"), nlohmann::json({{"instructions", 1e7},
                                                  {"achieved_occupancy", 1},
                                                  {"kernel_count", 10},
                                                  {"step_count", 10}}));
}

TEST_F(CounterGate, ProfileFailsWithoutCounters) {
  const std::string profile = "perfgate profile --metrics all ";
  EXPECT_EQ(box.sh("FAULT=forbidden " + profile + "-- counting_workload").code, 3);
  EXPECT_EQ(box.sh(profile + "--kernels 'k?' -- counting_workload").code, 3);
  EXPECT_EQ(box.sh(profile + "--trace cuda -- counting_workload").code, 2);
  EXPECT_THAT(box.sh("perfgate profile --metrics gld_eficiency -- true").err,
              HasSubstr("did you mean 'gld_efficiency'"));
}

TEST_F(CounterGate, TakesADeadlineWithAUnitAndRefusesAnyOther) {
  const std::string profile = " perfgate profile --metrics instructions -- counting_workload";
  EXPECT_THAT(box.sh("FAULT=hang PERFGATE_COUNTER_DEADLINE=100ms" + profile).err,
              HasSubstr("did not end within 0.1 s"));
  const Outcome outcome = box.sh("PERFGATE_COUNTER_DEADLINE=soon" + profile);
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("PERFGATE_COUNTER_DEADLINE"));
}

TEST_F(CounterGate, RefusesMoreRangesThanItCanTellApart) {
  std::string budgets;
  for (int range = 0; range < 32; ++range) {
    budgets += "ranges.r" + std::to_string(range) + ".instructions.max = 1\n";
  }
  suite(budgets);
  EXPECT_THAT(box.sh("perfgate run s.toml").out, HasSubstr("counters can tell 31 ranges apart"));
}

TEST_F(CounterGate, RefusesMistakesInTheSuite) {
  for (const auto& [keys, cause, hint] :
       {std::tuple("counters = 'all'", "unknown value 'all'", "give it a budget"),
        {"budgets.lts__t_sectors.sum.max = 1", "unknown metric", "\"lts__t_sectors.sum\""},
        {"budgets.gld_throughput.min = 900", "needs a unit", "GB/s"},
        {"source = 'host'\nbudgets.instructions.max = 1", "cannot measure instructions",
         "probe"}}) {
    suite(keys);
    EXPECT_THAT(box.sh("perfgate run s.toml").err, AllOf(HasSubstr(cause), HasSubstr(hint)));
  }
}

TEST(CounterPlanFor, GivesTheProbeWhatItCanMatch) {
  const wire::CounterPlan plan =
      plan_for({.counters = {"gld_transactions", "gld_efficiency"},
                .kernels = {"*gemm*", "triton_poi_fused_add_3", "void at::fill<?>*", "*"},
                .window = parse_window("nvtx:step[*]"),
                .ranges = {"a\\b"}});
  EXPECT_EQ(plan.counters.size(), 2U);
  EXPECT_THAT(plan.kernels, ElementsAre("gemm", "triton_poi_fused_add", "void", ""));
  EXPECT_THAT(plan.ranges, ElementsAre("step\\[*]", "a\\\\b"));
}

}  // namespace
}  // namespace perfgate::test::counter_runs
