// What a kill or a full disk leaves, at each call that changes a file.

#include <set>

#include "tests/framework/cli/disk_faults.hpp"
#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

class Interruption : public RecordedTest, public ::testing::WithParamInterface<const char*> {
 protected:
  /// Runs perfgate with the fault at `call`. False if it has fewer calls.
  bool strike(int call, const std::string& arguments) {
    outcome = box.sh(perfgate_with_fault(GetParam(), call) + arguments);
    return met_fault(outcome);
  }

  /// A kill, or an error that names the cause, unless all had been written by then.
  void expect_fault_or(int code) const {
    if (GetParam() == std::string("kill")) {
      EXPECT_THAT(outcome, Exits(137));
    } else if (outcome.code != code) {
      EXPECT_THAT(outcome, Exits(2));
      EXPECT_THAT(outcome.out + outcome.err,
                  AllOf(HasSubstr("No space left"), HasSubstr("free some space")));
    }
  }

  Outcome outcome;
};

INSTANTIATE_TEST_SUITE_P(By, Interruption, ::testing::Values("kill", "full"),
                         [](const auto& fault) { return std::string(fault.param); });

TEST_P(Interruption, BlessLeavesTheOldBaselineOrTheNewAndNothingToCommit) {
  ASSERT_THAT(box.sh("git init -q && perfgate bless s.toml"), Exits(0));
  const std::string old = box.read(k_baseline);
  record_times("w", {199, 200, 200, 201});
  ASSERT_THAT(box.sh("perfgate run s.toml; perfgate bless"), Exits(0));
  const std::string fresh = box.read(k_baseline);

  std::set<std::string> seen;
  box.write(k_baseline, old);
  for (int call = 1; strike(call, "bless"); ++call) {
    SCOPED_TRACE(call);
    expect_fault_or(0);
    seen.insert(box.read(k_baseline));
    EXPECT_TRUE(outcome.code != 0 || box.read(k_baseline) == fresh);
    EXPECT_EQ(box.sh("git add -A baselines && git ls-files; find baselines -name '*.json'").out,
              fmt::format("{0}\n{0}\n", k_baseline));

    EXPECT_EQ(box.sh("perfgate bless >&2 && ls -A baselines/s/example-gpu").out, "w.json\n");
    box.write(k_baseline, old);
  }
  EXPECT_EQ(seen, std::set({old, fresh}));
}

TEST_P(Interruption, AFirstBlessLeavesNoBaselineOrAWholeOne) {
  std::set<int> codes;
  for (int call = 1; strike(call, "bless s.toml"); ++call) {
    SCOPED_TRACE(call);
    expect_fault_or(0);
    codes.insert(box.sh("perfgate run s.toml").code);
    EXPECT_THAT(box.sh("ls -A perfgate-out; rm -rf baselines perfgate-out").out,
                Not(HasSubstr(".perfgate-")));
  }
  EXPECT_THAT(codes, ElementsAre(0, 4));
}

TEST_P(Interruption, RunLeavesNoReportOrItsOwnWithAllElse) {
  ASSERT_THAT(box.sh("perfgate bless s.toml && perfgate run s.toml --shard 1/2 --out passed"),
              Exits(0));
  record_times("w", {199, 200, 200, 201});
  const std::string restore = "rm -rf perfgate-out && cp -r passed perfgate-out";
  std::set<bool> reported;
  // A kill before the first change is no different from one before the start.
  for (int call = 2; box.sh(restore), strike(call, "run s.toml --shard 1/2"); ++call) {
    SCOPED_TRACE(call);
    expect_fault_or(1);
    reported.insert(box.has("perfgate-out/report.json"));
    if (box.has("perfgate-out/report.json")) {
      EXPECT_EQ(box.workload().at("outcome"), "regressed");
      EXPECT_EQ(box.sh("ls perfgate-out").out, box.sh("ls passed").out);
    } else {
      const Outcome merged = box.sh("perfgate merge perfgate-out --out merged");
      EXPECT_THAT(merged, Exits(2));
      EXPECT_THAT(merged.err, HasSubstr("no results here"));
    }
  }
  EXPECT_EQ(reported.size(), 2);
}

}  // namespace
}  // namespace perfgate::test
