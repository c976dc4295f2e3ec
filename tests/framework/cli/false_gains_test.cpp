// Runs that would look fast because they did not do, or did not measure, all of their work.

#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

using FalseGains = LiveTest;

TEST_F(FalseGains, AFailureBeforeAPipeIsInvalid) {
  for (const char* keys : {"command = '(echo oh; exit 7) | tee log'",
                           "command = 'true'\nsetup = '(echo oh; exit 7) | tee log'"}) {
    host_suite(keys);
    const Outcome outcome = box.sh("perfgate run s.toml");
    EXPECT_THAT(outcome, Exits(3));
    EXPECT_THAT(outcome.out,
                AllOf(HasSubstr("before a pipe exited with status 7"), HasSubstr("| oh")));
  }
}

TEST_F(FalseGains, AReaderThatStopsEarlyIsNoFailureEvenIfSigpipeIsIgnored) {
  host_suite("command = 'yes | grep -q y'\nruns = 1");
  EXPECT_THAT(box.sh("trap '' PIPE; perfgate run s.toml"), Exits(0));
}

TEST_F(FalseGains, AWorkerThatIsKilledAtWorkIsInvalid) {
  for (const std::string source : {"host", "file"}) {
    box.write("s.toml", "[[workload]]\nname = 'w'\nsource = '" + source +
                            "'\ncommand = 'while :; do :; done &'");
    const Outcome outcome = box.sh("perfgate run s.toml");
    EXPECT_THAT(outcome, Exits(3));
    EXPECT_THAT(outcome.out, HasSubstr("still working"));
  }
}

TEST_F(FalseGains, AnIdleServerIsEndedWithoutComplaint) {
  host_suite("setup = 'mkfifo requests'\ncommand = 'cat requests &'\nruns = 1");
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(0));
}

TEST_F(FalseGains, OnlyTheFilesThatSetupWroteAreRuns) {
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  record_times("new", {200, 201, 200});
  box.write("s.toml",
            recorded("w") +
                "setup = 'cp new/1.trace w; cp new/2.trace w/a.trace; mv new/3.trace w/b.trace'");
  EXPECT_THAT(box.sh("touch -d yesterday w/* new/3.trace; perfgate run s.toml"), Exits(1));
  EXPECT_EQ(box.check("kernel_time").at("current_samples").dump(), "[200000,201000,200000]");
}

TEST_F(FalseGains, AllFilesAreRunsIfSetupWroteNone) {
  box.write("s.toml", recorded("w") + "setup = 'chmod a+r w/1.trace'");
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  EXPECT_EQ(box.json(k_baseline).at("runs"), 4);
}

TEST_F(FalseGains, ResultsFromBeforeTheRunAreInvalid) {
  box.write("s.toml", R"([[workload]]
      name = 'w'
      source = 'file'
      runs = 1
      command = 'cp -p w/1.trace $PERFGATE_RESULTS')");
  const Outcome outcome = box.sh("touch -d '1 minute ago' w/1.trace; perfgate run s.toml");
  EXPECT_THAT(outcome, Exits(3));
  EXPECT_THAT(outcome.out, HasSubstr("written before this run"));
}

}  // namespace
}  // namespace perfgate::test
