#include "framework/base/text.hpp"
#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

using Bless = RecordedTest;
using BlessLive = LiveTest;

TEST_F(Bless, ASuiteStoresItsSamplesKernelsAndMachine) {
  const Outcome outcome = box.sh("perfgate bless s.toml --reason 'first one'");
  ASSERT_THAT(outcome, Exits(0));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr(std::string("created ") + k_baseline),
                                 HasSubstr("kernel_time"), HasSubstr("100 µs")));
  const auto baseline = box.json(k_baseline);
  EXPECT_EQ(baseline.at("reason"), "first one");
  EXPECT_EQ(baseline.at("environment").at("driver"), "570.1");
  EXPECT_EQ(baseline.at("budgeted").at(0).at("value"), "100 µs");
  EXPECT_EQ(baseline.at("figures").at("kernel").at(0).at("time_ns").dump(),
            "[99000,100000,100000,101000]");
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(0));
}

TEST_F(Bless, StoresAtTheGitRootWithTheRevision) {
  const Outcome outcome = box.sh(R"(
      git init -q && git add s.toml &&
      git commit -qm s &&
      cd w && perfgate bless ../s.toml >&2 && git rev-parse HEAD | tr -d '\n')");
  ASSERT_THAT(outcome, Exits(0));
  EXPECT_EQ(box.json(k_baseline).at("revision").at("commit"), outcome.out);
}

TEST_F(Bless, TheLastRunIsStoredWithoutMeasuringAndItsChangeIsPrinted) {
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  record_times("w", {199, 200, 200, 201});
  ASSERT_THAT(box.sh("perfgate run s.toml"), Exits(1));
  const Outcome outcome = box.sh("mv w away && perfgate bless && mv away w");
  ASSERT_THAT(outcome, Exits(0));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("replaced"), HasSubstr("100 µs -> 200 µs"),
                                 HasSubstr("gemm"), Not(HasSubstr("stopped early"))));
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(0));
}

TEST_F(Bless, SaysSoWhenNothingChanged) {
  EXPECT_THAT(box.sh("perfgate bless s.toml >&2 && perfgate bless s.toml").out,
              HasSubstr("no figure changed"));
}

TEST_F(Bless, NamesTheBenchmarksAndCountersThatLeave) {
  box.write("s.toml", "[[workload]]\nname = 'w'\ntraces = 'b.json'");
  box.write("b.json", R"({"benchmarks": [{"name": "a", "real_time": 1, "cpu_time": 1, "hits": 5},
      {"name": "b", "real_time": 1, "cpu_time": 1}, {"name": "c", "real_time": 1, "cpu_time": 1}]})");
  EXPECT_THAT(box.sh("perfgate bless s.toml && perfgate bless s.toml").out,
              Not(HasSubstr("loses")));
  box.write("b.json", R"({"benchmarks": [{"name": "a", "real_time": 1, "cpu_time": 1},
      {"name": "b", "skipped": true, "skip_message": "no GPU"}]})");
  EXPECT_THAT(
      box.sh("perfgate bless s.toml").out,
      AllOf(HasSubstr("loses 2 benchmarks: b, c."), HasSubstr("1 figure: hits of benchmark:a.")));
}

TEST_F(Bless, NamesTheScopesAndMetricsThatLeave) {
  box.write("s.toml", recorded("w") + "kernels.gemm.kernel_time = { max = '1s' }");
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  box.write("s.toml", recorded("w"));
  Trace kernels_only = gemm_trace(100);
  kernels_only.captured = {Activity::kernels};
  record("w", {kernels_only});
  EXPECT_THAT(box.sh("perfgate bless s.toml").out,
              AllOf(HasSubstr("loses 1 scope: kernel:gemm."), HasSubstr("sync_count")));
}

TEST_F(Bless, AnEarlierRunDoesNotReplaceALaterBaseline) {
  ASSERT_THAT(box.sh(R"(perfgate bless s.toml &&
      sed -i 's/"date": "2.../"date": "2999/' baselines/s/*/w.json)"),
              Exits(0));
  const std::string later = box.read(k_baseline);
  for (const char* script : {"perfgate bless", "perfgate bless --from perfgate-out"}) {
    const Outcome outcome = box.sh(script);
    EXPECT_THAT(outcome, Exits(2));
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("not blessed"), HasSubstr("2999")));
    EXPECT_EQ(box.read(k_baseline), later);
  }
  EXPECT_THAT(box.sh("perfgate bless s.toml && perfgate bless"), Exits(0));
  EXPECT_NE(box.read(k_baseline), later);
}

TEST_F(Bless, AnArtifactNeedsNoSuite) {
  ASSERT_THAT(box.sh("perfgate run s.toml --out artifact"), Exits(4));
  EXPECT_THAT(box.sh("rm -r s.toml w && perfgate bless --from artifact --baselines b"), Exits(0));
  EXPECT_TRUE(box.has("b/s/example-gpu/w.json"));
}

TEST_F(Bless, ArtifactsSideBySideAreAllStoredUnlessTheyCollide) {
  box.sh("perfgate run s.toml --out all/a");
  record("w", {gemm_trace(50, "Other GPU")});
  box.sh("perfgate run s.toml --out all/b");
  EXPECT_THAT(box.sh("perfgate bless --from all"), Exits(0));
  EXPECT_EQ(box.sh("ls baselines/s").out, "example-gpu\nother-gpu\n");

  EXPECT_THAT(box.sh("perfgate bless --out all"), Exits(2));

  const Outcome twice = box.sh("cp -r all/a all/c && perfgate bless --from all");
  EXPECT_THAT(twice, Exits(2));
  EXPECT_THAT(twice.err, HasSubstr("measured twice"));
}

TEST_F(Bless, OnlySelectsInEveryForm) {
  record_times("v", {10, 10});
  box.write("s.toml", recorded("w") + recorded("v"));
  box.sh("perfgate run s.toml --out artifact; perfgate run s.toml");
  for (const std::string form : {"", "--from artifact", "s.toml"}) {
    EXPECT_THAT(box.sh("rm -rf baselines; perfgate bless --only 's/v*' " + form), Exits(0));
    EXPECT_EQ(box.sh("ls baselines/s/example-gpu").out, "v.json\n") << form;
  }
}

TEST_F(Bless, WithNothingToStoreItIsAnError) {
  const Outcome outcome = box.sh("perfgate bless");
  EXPECT_THAT(outcome, Exits(2));
  EXPECT_THAT(outcome.err, HasSubstr("no measurements"));
}

TEST_F(Bless, ADamagedArtifactIsAnError) {
  EXPECT_THAT(box.sh("perfgate run s.toml; truncate -s 200 perfgate-out/runs.json; perfgate bless"),
              Exits(2));
  EXPECT_FALSE(box.has(k_baseline));
}

TEST_F(Bless, AnInvalidRunKeepsTheOldBaselineInEveryForm) {
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  const std::string old = box.read(k_baseline);
  Trace lossy = gemm_trace(50);
  lossy.losses.push_back({"7 records were lost"});
  record("w", {gemm_trace(50), gemm_trace(50), lossy});
  for (const char* script : {"perfgate bless s.toml", "perfgate run s.toml >&2; perfgate bless",
                             "perfgate bless --from perfgate-out"}) {
    const Outcome outcome = box.sh(script);
    EXPECT_THAT(outcome, Exits(3));
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("not blessed"), HasSubstr("7 records were lost")));
    EXPECT_EQ(box.read(k_baseline), old) << script;
  }
}

TEST_F(Bless, AScopeThatMatchesNothingIsRefusedAndTheOthersAreStored) {
  record_times("v", {10, 10});
  box.write("s.toml", recorded("w") + "kernels.gem.kernel_time = { max = '1s' }\n" + recorded("v"));
  for (const char* script : {"perfgate bless s.toml", "perfgate run s.toml; perfgate bless"}) {
    EXPECT_THAT(box.sh(script), Exits(3));
    EXPECT_EQ(box.sh("ls baselines/s/example-gpu; rm -r baselines").out, "v.json\n") << script;
  }
}

TEST_F(Bless, ReplacesADamagedBaselineInEveryForm) {
  for (const char* script : {"perfgate bless s.toml", "perfgate run s.toml; perfgate bless"}) {
    box.write(k_baseline, "{");
    EXPECT_THAT(box.sh(script), Exits(0));
    EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(0)) << script;
  }
}

TEST_F(Bless, KeepsABaselineOfALaterVersion) {
  box.write(k_baseline, R"({"schema": 999})");
  EXPECT_THAT(box.sh("perfgate bless s.toml"), Exits(2));
  EXPECT_EQ(box.json(k_baseline).at("schema"), 999);
}

TEST_F(Bless, FilesThatWindowsSavedGiveTheSameResultAndAreNoChange) {
  ASSERT_THAT(box.sh("perfgate bless s.toml && mkdir base && cp -r s.toml w baselines base"),
              Exits(0));
  record_times("w", {199, 200, 200, 201});
  const std::string gate = "perfgate run s.toml --baselines-from base";
  ASSERT_THAT(box.sh(gate), Exits(1));
  const nlohmann::json clean = box.workload();
  for (const char* file : {"s.toml", k_baseline}) {
    box.write(file, "\xEF\xBB\xBF" + replace_all(box.read(file), "\n", "\r\n"));
  }
  EXPECT_THAT(box.sh(gate), Exits(1));
  EXPECT_EQ(box.workload().at("checks"), clean.at("checks"));
  EXPECT_EQ(box.workload().at("notes"), clean.at("notes"));
}

TEST_F(BlessLive, AFailedWorkloadKeepsTheOldBaseline) {
  host_suite("command = 'test ! -e broken'\nruns = 2");
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  const std::string old = box.read("baselines/s/host/w.json");
  EXPECT_THAT(box.sh("touch broken; perfgate bless s.toml"), Exits(3));
  EXPECT_THAT(box.sh("perfgate bless"), Exits(3));
  EXPECT_EQ(box.read("baselines/s/host/w.json"), old);
}

TEST_F(BlessLive, WarnsOfARunThatStoppedEarly) {
  host_suite("command = 'true'\nruns = { min = 2, max = 4 }");
  ASSERT_THAT(box.sh("perfgate run s.toml"), Exits(0));
  EXPECT_THAT(box.sh("perfgate bless").out, HasSubstr("stopped early"));
  EXPECT_THAT(box.sh("perfgate bless --from perfgate-out").out, HasSubstr("stopped early"));
  EXPECT_THAT(box.sh("perfgate bless s.toml").out, Not(HasSubstr("stopped early")));
  EXPECT_EQ(box.json("baselines/s/host/w.json").at("runs"), 4);
}

}  // namespace
}  // namespace perfgate::test
