// An output folder that other tools write to as well.

#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

using SharedFolder = LiveTest;

TEST_F(SharedFolder, BlessAndCalibrateLeaveOthersReports) {
  box.write("out/junit.xml", "<?xml version=\"1.0\"?><testsuites name=\"pytest\"/>");
  box.write("out/report.md", "## Notes on perfgate\n");
  box.write("out/report.json", R"({"schema": 1, "tests": []})");
  EXPECT_THAT(box.sh("perfgate bless s.toml --out out && perfgate calibrate s.toml --out out"),
              Exits(0));
  EXPECT_EQ(box.sh("ls out").out, "junit.xml\nreport.json\nreport.md\nruns.json\n");
}

TEST_F(SharedFolder, IsRefusedBeforeAnythingRunsIfANameIsTaken) {
  host_suite("command = 'touch ran'");
  for (const std::string file : {"junit.xml", "report.md", "report.html", "report.json",
                                 "runs.json", "shard.json", "perfgate-code-quality.json"}) {
    box.write("out/" + file, "theirs");
    for (const std::string command : {"run s.toml", "merge part"}) {
      const Outcome outcome = box.sh("perfgate " + command + " --out out");
      EXPECT_THAT(outcome, Exits(2));
      EXPECT_THAT(outcome.err, HasSubstr(file + ": perfgate did not write this file"));
    }
    EXPECT_EQ(box.sh("cat out/*; rm -r out").out, "theirs");
  }
  EXPECT_FALSE(box.has("ran"));
}

TEST_F(SharedFolder, KeepsAReportThatTheWorkloadWrote) {
  host_suite("command = 'printf theirs > perfgate-out/junit.xml'\nruns = 1");
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(2));
  EXPECT_EQ(box.read("perfgate-out/junit.xml"), "theirs");
}

TEST_F(SharedFolder, LosesAllOfOurOwnResultsWhateverTheirOutcome) {
  for (const char* budget : {"{ max = '1 s' }", "{ max = '1 ns' }", "{ gate = false }"}) {
    box.write("s.toml", recorded("w", budget));
    EXPECT_EQ(box.sh("perfgate run s.toml --shard 1/1 >&2; ls perfgate-out | wc -l").out, "7\n");
    EXPECT_EQ(box.sh("perfgate run missing.toml; ls perfgate-out").out, "");
  }
}

TEST_F(SharedFolder, KeepsOthersLogsEvenUnderOurNames) {
  host_suite("command = 'echo ours; false'");
  for (const std::string out : {"perfgate-out", "merged"}) {
    box.write(out + "/logs/s/w/run-1.log", "theirs\n");
    box.write(out + "/logs/s/w/old/setup.log", "theirs\n");
  }
  box.sh(R"(for i in 1 2; do
      perfgate run s.toml; perfgate run s.toml --out part; perfgate merge part --out merged; done)");
  for (const std::string out : {"perfgate-out", "merged"}) {
    EXPECT_EQ(box.sh("cd " + out + "/logs/s/w; grep -r . | LC_ALL=C sort").out,
              "old/setup.log:theirs\nrun-1.2.log:ours\nrun-1.log:theirs\n");
    EXPECT_EQ(box.json(out + "/report.json").at("workloads").at(0).at("problem").at("log"),
              "logs/s/w/run-1.2.log");
  }
}

TEST_F(SharedFolder, LosesOurLogsThatCameWithoutTheirList) {
  host_suite("command = 'true'\nruns = 3");
  ASSERT_THAT(box.sh("perfgate run s.toml && rm perfgate-out/logs/s/.w.list"), Exits(0));
  box.write("perfgate-out/logs/s/w/run-notes.log", "theirs");
  host_suite("command = 'true'\nruns = 1");
  EXPECT_EQ(box.sh("perfgate run s.toml >&2; ls perfgate-out/logs/s/w").out,
            "run-1.log\nrun-notes.log\n");
}

}  // namespace
}  // namespace perfgate::test
