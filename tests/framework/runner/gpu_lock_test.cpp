#include "tests/framework/runner/stand_in.hpp"

namespace perfgate::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Turns : public StandInTest {
 protected:
  static constexpr const char* k_lock = "perfgate-GPU-00000000-0000-0000-0000-000000000000.lock";

  /// Runs `script` while a first gate is in the middle of a run, which ends with the script or at
  /// `touch release`. `await COMMAND` waits for that to succeed.
  Outcome beside_a_gate(const std::string& script, const std::string& keys = "") const {
    file_suite("touch held; until [ -e release ]; do sleep 0.02; done; echo first >> order",
               "timeout = 60\n" + keys, "first");
    return sh(R"(await() { for i in $(seq 1000); do "$@" && return; sleep 0.02; done; return 1; }
perfgate run first.toml --out first-out > first.txt 2>&1 &
await test -e held
)" + script + "\nstatus=$?; touch release; wait; exit $status");
  }
};

TEST_F(Turns, AreAnnouncedAndDoNotCountInTheTimeout) {
  file_suite("echo second >> order", "timeout = 3\nwarmup = 1");
  const Outcome outcome = beside_a_gate(R"(perfgate run s.toml 2> err & second=$!
await grep -qs 'waiting for another perfgate' err && sleep 3.2 && touch release && wait $second)");
  EXPECT_EQ(outcome.code, 0) << outcome;
  EXPECT_EQ(box.read("order"), "first\nsecond\nsecond\n");
}

TEST_F(Turns, GoToTheWaitingGateBeforeTheOtherTakesItsNextRun) {
  file_suite("echo second >> order");
  const Outcome outcome = beside_a_gate(R"(perfgate run s.toml 2> err &
await grep -qs 'waiting for another perfgate' err)",
                                        "warmup = 1");
  EXPECT_EQ(outcome.code, 0) << outcome;
  EXPECT_EQ(box.read("order"), "first\nsecond\nfirst\n");
}

TEST_F(Turns, CanBeInterrupted) {
  file_suite("echo second >> order");
  const Outcome outcome = beside_a_gate(R"(perfgate run s.toml 2> err & second=$!
await grep -qs 'waiting for another perfgate' err; kill $second; wait $second)");
  EXPECT_EQ(outcome.code, 128 + 15) << outcome;
  EXPECT_EQ(box.read("order"), "first\n");
}

TEST_F(Turns, AreNotNeededOnDifferentGpus) {
  box.write("gpu1", "");
  file_suite("echo second >> order", "env.CUDA_VISIBLE_DEVICES = 'GPU-01'");
  const Outcome outcome = beside_a_gate("perfgate run s.toml", "env.CUDA_VISIBLE_DEVICES = '0'");
  EXPECT_EQ(outcome.code, 0) << outcome;
  EXPECT_EQ(box.read("order"), "second\nfirst\n");
}

TEST_F(Turns, UseFilesThatAllCanReadAndTheWorkloadDoesNotInherit) {
  file_suite("ls -l /proc/$$/fd > descriptors");
  EXPECT_EQ(sh("umask 077; perfgate run s.toml").code, 0);
  EXPECT_EQ(sh(std::string("stat -c %a ") + k_lock).out, "444\n");
  EXPECT_THAT(box.read("descriptors"), HasSubstr("/dev/null"));
  EXPECT_THAT(box.read("descriptors"), Not(HasSubstr("perfgate-GPU")));
}

TEST_F(Turns, AreSkippedWithOneWarningIfTheFolderIsMissing) {
  file_suite("true", "warmup = 1");
  const Outcome outcome = sh("PERFGATE_LOCK_DIR=$PWD/missing perfgate run s.toml");
  EXPECT_EQ(outcome.code, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("No such file or directory; set PERFGATE_LOCK_DIR"));
  EXPECT_EQ(outcome.err.find("not taking turns"), outcome.err.rfind("not taking turns"));
}

TEST_F(Turns, FollowNoLink) {
  std::filesystem::create_symlink(box / "target", box / k_lock);
  file_suite("true");
  const Outcome outcome = gate();
  EXPECT_EQ(outcome.code, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("not taking turns"));
  EXPECT_FALSE(box.has("target"));
}

}  // namespace
}  // namespace perfgate::test
