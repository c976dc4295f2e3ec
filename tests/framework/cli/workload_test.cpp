#include <utility>

#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

using Workloads = LiveTest;

TEST_F(Workloads, SetupRunsOnceAndWarmUpsAreNotMeasured) {
  host_suite("setup = 'echo setup >> calls'\ncommand = 'echo run >> calls'\nwarmup = 2\nruns = 3");
  ASSERT_THAT(box.sh("perfgate run s.toml"), Exits(0));
  EXPECT_EQ(box.read("calls"), "setup\nrun\nrun\nrun\nrun\nrun\n");
  EXPECT_EQ(box.check("peak_rss").at("current_samples").size(), 3);
}

TEST_F(Workloads, AloneGetTheLibrariesThatTheyPreload) {
  host_suite(R"(env.LD_PRELOAD = "libm.so.6"
command = "grep -q libm.so /proc/$$/maps && ! grep -qz ^LD_PRELOAD /proc/$PPID/environ")");
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(0));
}

TEST_F(Workloads, ADecidedGateStopsEarlyUnlessItIsFull) {
  host_suite("command = 'true'\nruns = { min = 2, max = 5 }");
  ASSERT_THAT(box.sh("perfgate run s.toml --full"), Exits(0));
  EXPECT_EQ(box.workload().at("runs"), 5);
  ASSERT_THAT(box.sh("perfgate run s.toml"), Exits(0));
  EXPECT_EQ(box.workload().at("runs"), 2);
  EXPECT_EQ(box.sh("ls perfgate-out/logs/s/w").out, "run-1.log\nrun-2.log\n");
}

TEST_F(Workloads, AMatrixRunsAndStoresEachCombination) {
  host_suite(
      "matrix = { n = [1, 2], k = ['a', 'b'] }\ncommand = 'echo ${n}${k} >> calls'\nruns = 1");
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  EXPECT_EQ(box.sh("sort calls").out, "1a\n1b\n2a\n2b\n");
  EXPECT_EQ(box.sh("ls baselines/s/host | wc -l").out, "4\n");
}

TEST_F(Workloads, GetTheirFolderAndVariablesAndNoInput) {
  box.write("job/show", "#!/bin/sh\necho \"$OWN $INHERITED [$(cat)] $1\" > seen\n");
  host_suite("command = ['./show', '$HOME *']\ncwd = 'job'\nenv.OWN = 'x${INHERITED}'\nruns = 1");
  ASSERT_THAT(box.sh("chmod +x job/show; cd w; echo typed | INHERITED=y perfgate run ../s.toml"),
              Exits(0));
  EXPECT_EQ(box.read("job/seen"), "xy y [] $HOME *\n");
}

TEST_F(Workloads, AChangedCommandAndVariableAreShown) {
  host_suite("command = ['echo', '${SIZE}']\nenv.THREADS = '${SIZE}'\nruns = 1");
  EXPECT_THAT(box.sh("SIZE=1 perfgate bless s.toml >&2 && SIZE=2 perfgate run s.toml").out,
              AllOf(HasSubstr("echo 1 -> echo 2"), HasSubstr("THREADS: 1 -> 2")));
}

TEST_F(Workloads, AFailureShowsTheEndOfItsLog) {
  host_suite("command = 'seq -f line-%03g 200; echo out of memory >&2; exit 7'");
  const Outcome outcome = box.sh("perfgate run s.toml");
  EXPECT_THAT(outcome, Exits(3));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("status 7"), HasSubstr("line-200"),
                                 HasSubstr("out of memory"), Not(HasSubstr("line-001"))));
  EXPECT_THAT(box.read("perfgate-out/logs/s/w/run-1.log"), HasSubstr("line-001"));
}

TEST_F(Workloads, ALogOfArbitraryBytesStillGivesValidReports) {
  host_suite(R"(command = '''printf 'bad \377\0\033[31m bytes'; exit 1''')");
  const Outcome outcome = box.sh("perfgate run s.toml");
  EXPECT_THAT(outcome, Exits(3));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr(" bytes"), Not(HasSubstr("\x1b"))));
  EXPECT_EQ(box.workload().at("outcome"), "invalid");
  EXPECT_THAT(box.sh("xmllint --noout perfgate-out/junit.xml"), Exits(0));
}

TEST_F(Workloads, EachWayToFailIsInvalidAndNamed) {
  for (const auto& [keys, explanation] : std::vector<std::pair<std::string, std::string>>{
           {"command = ['no-such-program']", "cannot start 'no-such-program'"},
           {"command = 'true'\ncwd = 'absent'", "cannot enter"},
           {"command = 'kill -KILL $$'", "signal 9"},
           {"command = 'touch ran'\nsetup = 'exit 2'", "the setup command exited with status 2"},
           {"command = 'exit 5'\nwarmup = 1", "warmup-1.log"},
           {"command = 'mkdir only-once'", "run-2.log"},
           {"command = 'true'\nwindow = 'nvtx:measure'", "never opened"},
           {"command = 'true'\nranges.step.wall_time = { max = '1s' }", "no NVTX range"}}) {
    host_suite(keys);
    const Outcome outcome = box.sh("perfgate run s.toml");
    EXPECT_THAT(outcome, Exits(3)) << keys;
    EXPECT_THAT(outcome.out, HasSubstr(explanation));
  }
  EXPECT_FALSE(box.has("ran"));
}

TEST_F(Workloads, AGpuWorkloadThatUsesNoGpuIsInvalid) {
  box.write("s.toml", "[[workload]]\nname = 'w'\ncommand = 'true'\n");
  const Outcome outcome = box.sh("perfgate run s.toml");
  EXPECT_THAT(outcome, Exits(3));
  EXPECT_THAT(outcome.out, HasSubstr("\"host\""));
}

}  // namespace
}  // namespace perfgate::test
