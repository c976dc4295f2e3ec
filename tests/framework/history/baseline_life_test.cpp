#include "probes/wire/markers.hpp"
#include "tests/framework/history/project.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

class BaselineLife : public ProjectWithHistory {
 protected:
  /// Of 300 kernels, the first of which takes `microseconds`.
  void take_many(int microseconds, const std::string& torch = "2.8") const {
    TraceBuilder builder;
    for (int i = 0; i < 300; ++i) {
      const std::chrono::microseconds start(10'000 * i);
      builder.kernel(fmt::format("k{}x", i), start,
                     start + std::chrono::microseconds(i == 0 ? microseconds : 10));
    }
    Trace trace = builder.own_mark(std::string(wire::k_library) + "torch=" + torch, {}).build();
    trace.devices.at(0).name = trace.environment.gpu = "Example GPU";
    record("w", {trace, trace, trace});
  }

  void bless_as(const std::string& reason, int microseconds) const {
    take_many(microseconds);
    must("perfgate bless s.toml --reason " + reason +
         " && git add baselines && git checkout -q w && git commit -qm " + reason);
  }

  /// The branches `main` and `change` have each blessed, `change` the later, and are being merged.
  void conflict() const {
    bless_as("shared", 1000);
    must("git branch change");
    bless_as("earlier", 1100);
    must("git checkout -q change");
    bless_as("later", 1200);
    ASSERT_THAT(box.sh("git checkout -q main && git -c merge.conflictStyle=diff3 merge change"),
                Exits(1));
  }
};

TEST_F(BaselineLife, BlessingAgainIsADiffThatAReviewerReads) {
  bless_as("before", 1000);
  bless_as("after", 1100);
  EXPECT_LE(std::stoi(must("git show --format= --numstat")), 12);
  EXPECT_THAT(must("git show"),
              HasSubstr(R"(+    {"metric": "kernel_time", "scope": "", "value": "4.09 ms"})"));
}

TEST_F(BaselineLife, AConflictIsMendedByTheCommandThatItsErrorNames) {
  conflict();
  const Outcome outcome = box.sh("perfgate run s.toml");
  EXPECT_THAT(outcome, Exits(2));
  EXPECT_THAT(outcome.err, HasSubstr("merge conflicts\n  hint: run 'perfgate bless --resolve'"));
  must(
      "perfgate bless --resolve && git commit -qam merge && git diff --exit-code change baselines");
  EXPECT_THAT(box.sh("perfgate bless --resolve").err,
              HasSubstr("no baseline in baselines has a conflict"));
}

TEST_F(BaselineLife, AConflictThatWasCommittedIsMendedFromItsMarks) {
  conflict();
  must("git commit -qam merge && perfgate bless --resolve");
  EXPECT_EQ(box.json(k_baseline).at("reason"), "later");

  box.write(k_baseline, "<<<<<<< ours\n{\n=======\n[\n>>>>>>> theirs\n");
  EXPECT_THAT(box.sh("perfgate bless --resolve").err,
              HasSubstr("replace it with 'perfgate bless SUITE'"));
  EXPECT_THAT(box.read(k_baseline), HasSubstr("<<<<<<<"));
}

TEST_F(BaselineLife, AnOldBaselineIsShownAndOfferedAsTheCause) {
  must(fmt::format(
      R"(sed -i "s/\"date\": \"[^\"]*\"/\"date\": \"$(date -ud '-2170 hours' +%FT%TZ)\"/" {})",
      k_baseline));
  commit(1000);
  EXPECT_THAT(must("perfgate run s.toml"), HasSubstr("2 commits and 90 days old"));
  EXPECT_THAT(notes(), Not(HasSubstr("older than this change")));
  commit(1100);
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(1));
  EXPECT_THAT(notes(),
              HasSubstr("3 commits and 90 days old, so the cause may be older than this change"));
}

TEST_F(BaselineLife, AnUpgradeOfPyTorchIsShownAndOfferedAsTheCause) {
  bless_as("before", 1000);
  take_many(1000, "2.9");
  EXPECT_THAT(must("perfgate run s.toml"), HasSubstr("torch: 2.8 -> 2.9"));
  take_many(2000, "2.9");
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(1));
  EXPECT_THAT(box.workload().at("findings").dump(), HasSubstr("torch went from 2.8 to 2.9"));
}

TEST_F(BaselineLife, ALastingGainIsListedAsAFlagForBless) {
  for (int i = 0; i < 5; ++i) {
    land(900);
  }
  EXPECT_EQ(must("perfgate history gains"), "--only=s/w");
  EXPECT_EQ(
      must("perfgate bless s.toml $(perfgate history gains) > /dev/null && perfgate history gains"),
      "");
}

}  // namespace
}  // namespace perfgate::test
