#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

class Shards : public RecordedTest {
 protected:
  void SetUp() override {
    record_times("u", {99, 100, 100, 101});
    record_times("v", {99, 100, 100, 101});
    box.write("s.toml", recorded("w") + recorded("u") + recorded("v"));
    ASSERT_THAT(box.sh("perfgate bless s.toml --out blessed"), Exits(0));
    record_times("v", {149, 150, 150, 151});
  }

  int shard(const std::string& part, const std::string& out, const std::string& flags = "") const {
    return box.sh("perfgate run s.toml --shard " + part + " --out " + out + " " + flags).code;
  }

  void expect_refusal(const std::string& folders, const std::string& cause) const {
    const Outcome outcome = box.sh("perfgate merge " + folders);
    EXPECT_THAT(outcome, Exits(2)) << folders;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_FALSE(box.has("perfgate-out/report.json"));
  }
};

TEST_F(Shards, MergeToTheVerdictOfTheWholeGateAndCanBeBlessed) {
  EXPECT_EQ(shard("1/2", "a"), 0);
  EXPECT_EQ(shard("2/2", "b"), 1);
  EXPECT_EQ(box.json("a/report.json").at("workloads").size(), 2);
  EXPECT_THAT(box.sh("perfgate merge b a"), Exits(1));
  EXPECT_EQ(box.json("perfgate-out/report.json").at("workloads").size(), 3);
  EXPECT_EQ(box.workload(), box.json("b/report.json").at("workloads").at(0));
  EXPECT_THAT(box.sh("perfgate bless && perfgate run s.toml"), Exits(0));
}

TEST_F(Shards, MayBeMoreThanTheWorkloads) {
  EXPECT_EQ(shard("1/2", "a", "--only w"), 0);
  EXPECT_EQ(shard("2/2", "b", "--only w"), 0);
  EXPECT_THAT(box.sh("perfgate merge a b"), Exits(0));
}

TEST_F(Shards, ThatAreMissingRepeatedOrOfAnotherGateAreRefused) {
  shard("1/2", "a");
  expect_refusal("a", "shard 2/2 is missing");
  expect_refusal("a nowhere", "no results here");
  expect_refusal("a a", "is also in");
  for (const auto& [part, flags] : {std::pair("2/3", ""), {"2/2", "--only u --only v"}}) {
    shard(part, "b", flags);
    expect_refusal("a b", "not part of the same gate");
  }
  shard("2/2", "b", "--strict");
  expect_refusal("a b", "other flags");
  box.sh("cp a/report.json b");
  expect_refusal("a b", "does not hold the workloads");
  EXPECT_THAT(box.sh("perfgate merge a b --out a"), Exits(2));
  EXPECT_TRUE(box.has("a/report.json"));
}

TEST_F(Shards, ThatWereJudgedByOtherTermsAreRefused) {
  ASSERT_THAT(box.sh("git init -q && git add s.toml baselines && git commit -qam c && "
                     "git commit -qam c --allow-empty"),
              Exits(0));
  shard("1/2", "a", "--baselines-from HEAD~");
  for (const char* flags :
       {"", "--baselines-from HEAD", "--baselines-from HEAD~ --accept-changes"}) {
    shard("2/2", "b", flags);
    expect_refusal("a b", "was judged by");
  }
  box.sh("echo >> s.toml");
  shard("2/2", "b", "--baselines-from HEAD^");
  EXPECT_THAT(box.sh("perfgate merge a b"), Exits(1));
  EXPECT_EQ(box.json("perfgate-out/report.json").at("revision").at("dirty"), true);
}

TEST_F(Shards, ThatWereJudgedByOtherBudgetsAreRefused) {
  const auto second_with = [&](const std::string& budget) {
    box.write("s.toml", recorded("u") + recorded("v", budget) + recorded("w"));
    shard("2/2", "b");
  };
  shard("1/2", "a");
  for (const char* budget : {"{ max_increase = '5.001%' }", "{ max_increase = '5%', max = '1 s' }",
                             "{ max_increase = '5%', gate = false }"}) {
    second_with(budget);
    expect_refusal("a b", "other budgets than a: 's/v' has kernel_time");
  }
  second_with("{ gate = true, max_increase = '5.0 %' }");
  EXPECT_THAT(box.sh("perfgate merge a b"), Exits(1));
}

TEST_F(Shards, ThatOnlyReportPassIfOthersGate) {
  const std::string report_only = "{ max_increase = '5%', gate = false }";
  box.write("s.toml", recorded("u", report_only) + recorded("w"));
  EXPECT_EQ(shard("1/2", "a"), 0);
  box.write("s.toml", recorded("u", report_only) + recorded("w", report_only));
  EXPECT_EQ(shard("1/2", "a"), 4);
}

TEST_F(Shards, ThatOnlyReportLookAtTheBudgetsThatCount) {
  const std::string report_only = "{ max_increase = '5%', gate = false }";
  const std::string gating = recorded("u", report_only) + recorded("w");
  const std::string reporting = recorded("u", report_only) + recorded("w", report_only);
  for (const auto& [base, head, code] :
       {std::tuple(gating, reporting, 0), {reporting, gating, 4}}) {
    box.write("s.toml", base);
    ASSERT_THAT(box.sh("git init -q && git add s.toml baselines && git commit -qm base"), Exits(0));
    box.write("s.toml", head);
    EXPECT_EQ(shard("1/2", "a", "--baselines-from HEAD"), code);
    EXPECT_EQ(shard("1/2", "a", "--baselines-from HEAD --accept-changes"), 4 - code);
  }
}

TEST_F(Shards, WithDefaultBudgetsAndNoBaselineDoNotPass) {
  box.write("s.toml",
            "[[workload]]\nname = 'new'\nsource = 'host'\ncommand = ['true']\n" + recorded("w"));
  EXPECT_EQ(shard("1/2", "a"), 4);
}

TEST_F(Shards, AreCountedFromOne) {
  for (const char* part : {"0/2", "3/2", "1", "1/2/2", "1/x", "''"}) {
    EXPECT_EQ(shard(part, "a"), 2) << part;
  }
}

/// Its workload logs `$MODEL`, and reports a trace of that GPU.
class MergedLogs : public LiveTest {
 protected:
  void SetUp() override {
    LiveTest::SetUp();
    box.write("s.toml", R"([[workload]]
        name = 'w'
        source = 'file'
        runs = 2
        command = 'echo $MODEL; cp $MODEL/* $PERFGATE_RESULTS'
        budgets.kernel_time = { max = '1 s' })");
    for (const std::string model : {"a", "b", "c"}) {
      record(model, {gemm_trace(100, model)});
    }
  }
};

TEST_F(MergedLogs, OfSeveralGpuModelsAreAllKept) {
  ASSERT_THAT(box.sh(R"(set -e
      for model in a b c; do MODEL=$model perfgate run s.toml --out out-$model; done
      perfgate merge out-a out-b --out two; perfgate merge two out-c)"),
              Exits(0));
  EXPECT_EQ(box.sh("cd perfgate-out/logs/s/w && grep -r . --include=run-1.log | sort").out,
            "a/run-1.log:a\nb/run-1.log:b\nc/run-1.log:c\n");
}

TEST_F(MergedLogs, ReplaceThoseOfAnEarlierMergeAndNothingElse) {
  box.write("perfgate-out/logs/s/w/notes.log", "the user's");
  ASSERT_THAT(box.sh(R"(set -e
      for model in a b c; do MODEL=$model perfgate run s.toml --out out-$model; done
      perfgate merge out-a out-b; perfgate merge out-c)"),
              Exits(0));
  EXPECT_EQ(box.sh("cd perfgate-out/logs/s/w && grep -r . | sort").out,
            "notes.log:the user's\nrun-1.log:c\nrun-2.log:c\n");
}

TEST_F(MergedLogs, AreNotRemovedThroughALink) {
  box.write("elsewhere/setup.log", "the user's");
  ASSERT_THAT(box.sh(R"(set -e
      mkdir -p perfgate-out/logs/s/w; ln -s "$PWD/elsewhere" perfgate-out/logs/s/w/link
      MODEL=a perfgate run s.toml --out out-a; perfgate merge out-a)"),
              Exits(0));
  EXPECT_TRUE(box.has("elsewhere/setup.log"));
}

TEST_F(MergedLogs, AreWhereTheReportSays) {
  EXPECT_THAT(box.sh(R"(MODEL=a perfgate run s.toml --out out-a
      MODEL=none perfgate run s.toml --out failed; perfgate merge failed out-a)"),
              Exits(3));
  const std::string log = box.workload().at("problem").at("log");
  EXPECT_EQ(log, "logs/s/w/unknown/run-1.log");
  EXPECT_THAT(box.read("perfgate-out/" + log), HasSubstr("none"));
}

TEST_F(MergedLogs, AreNotReplacedByThoseThatAnEarlierRunLeftInAnotherShard) {
  ASSERT_THAT(box.sh(R"(set -e; export MODEL=a
      cat s.toml > two.toml; echo >> two.toml; sed "s/'w'/'x'/" s.toml >> two.toml
      MODEL=b perfgate run two.toml --out second
      perfgate run two.toml --shard 1/2 --out first; perfgate run two.toml --shard 2/2 --out second
      perfgate merge first second)"),
              Exits(0));
  EXPECT_EQ(box.read("perfgate-out/logs/two/w/run-1.log"), "a\n");
}

}  // namespace
}  // namespace perfgate::test
