#include <csignal>

#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

/// The workload starts a child, an orphan in a session of its own and one that ignores SIGTERM.
/// perfgate and all of them inherit one lock, which is therefore free only when all have ended.
class ProcessTree : public LiveTest {
 protected:
  ProcessTree() {
    box.write("tree.sh", R"(
        sleep 200 &
        (setsid sh -c 'touch orphan; exec sleep 200' &)
        setsid sh -c 'trap "" TERM; touch stubborn; exec sleep 200' &
        until [ -e orphan ] && [ -e stubborn ]; do sleep 0.01; done
        touch ready
        eval "$THEN")");
    host_suite("command = ['sh', 'tree.sh']\nruns = 1");
  }

  /// Runs perfgate with `arguments`. The workload does `then` once its tree stands.
  Outcome run_tree(const std::string& arguments, const std::string& then) const {
    return box.sh("mkdir tmp; exec 9> lock; flock 9; export TMPDIR=$PWD/tmp GATE=$$ THEN='" + then +
                  "'; exec env --default-signal perfgate " + arguments);
  }

  void expect_nothing_left(const std::string& lock_flags = "--nonblock") const {
    EXPECT_THAT(box.sh("flock " + lock_flags + " lock true"), Exits(0)) << "a process is left";
    EXPECT_THAT(box.sh("find . -path './tmp/*' -o -name '*.tmp'").out, IsEmpty());
  }
};

TEST_F(ProcessTree, EndsWithTheWorkload) {
  EXPECT_THAT(run_tree("run s.toml", "exit 0"), Exits(0));
  expect_nothing_left();
}

TEST_F(ProcessTree, EndsAtTheTimeout) {
  host_suite("command = ['sh', 'tree.sh']\ntimeout = '1s'");
  const Outcome outcome = run_tree("run s.toml", "wait");
  EXPECT_THAT(outcome, Exits(3));
  EXPECT_THAT(outcome.out, HasSubstr("timed out"));
  expect_nothing_left();
  if (!box.has("ready")) {
    GTEST_SKIP() << "this machine did not start the whole tree before the timeout";
  }
}

TEST_F(ProcessTree, OutlivesAHangUpThatTheCallerIgnores) {
  host_suite("command = 'kill -HUP $GATE'\nruns = 2");
  EXPECT_THAT(box.sh("export GATE=$$; exec nohup perfgate run s.toml"), Exits(0));
}

class SignalledTree : public ProcessTree, public ::testing::WithParamInterface<int> {
 protected:
  void signal_during(const std::string& arguments) const {
    const int signal = GetParam();
    EXPECT_THAT(run_tree(arguments, "kill -" + std::to_string(signal) + " $GATE; wait"),
                Exits(128 + signal));
    // A killed perfgate cannot wait for the tree, which ends after it.
    expect_nothing_left(signal == SIGKILL ? "--timeout 100" : "--nonblock");
  }
};

TEST_P(SignalledTree, EndsWithARunAndLeavesNoReport) {
  box.write("earlier.toml", recorded("w", "{ max = '1s' }"));
  ASSERT_THAT(box.sh("perfgate run earlier.toml"), Exits(0));
  signal_during("run s.toml");
  EXPECT_EQ(box.sh("ls perfgate-out").out, "logs\n");
}

TEST_P(SignalledTree, EndsWithABlessingAndStoresNothing) {
  box.write("earlier.toml", recorded("w"));
  signal_during("bless earlier.toml s.toml");
  EXPECT_THAT(box.sh("find baselines -type f").out, IsEmpty());
}

TEST_P(SignalledTree, EndsWithAProfile) {
  signal_during("profile -o t.trace -- sh tree.sh");
  EXPECT_EQ(box.has("t.trace"), GetParam() != SIGKILL);
}

INSTANTIATE_TEST_SUITE_P(Signal, SignalledTree, ::testing::Values(SIGINT, SIGTERM, SIGKILL));

}  // namespace
}  // namespace perfgate::test
