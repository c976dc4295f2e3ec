#include <utility>

#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

using Usage = RecordedTest;

TEST_F(Usage, EachSlipIsExplainedOnStderr) {
  for (const auto& [arguments, explanation] : std::vector<std::pair<std::string, std::string>>{
           {"", "perfgate --help"},
           {"rnu s.toml", "did you mean 'run'?"},
           {"run", "SUITE is required"},
           {"run s.toml --stirct", "did you mean '--strict'?"},
           {"run absent.toml", "absent.toml"},
           {"run s.toml s.toml", "also defined"},
           {"run s.toml --only w --only typo", "no workload matches 'typo'"},
           {"run s.toml --out s.toml/out", "cannot create the folder"},
           {"bless s.toml --from out", "excludes"},
           {"profile -o t", "no program to run"},
           {"profile -- true", "add -o TRACE"}}) {
    const Outcome outcome = box.sh("perfgate " + arguments);
    EXPECT_THAT(outcome, Exits(2)) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(explanation));
    EXPECT_THAT(outcome.out, IsEmpty());
  }
}

TEST_F(Usage, AnEmptyPathDoesNotMeanTheDefault) {
  box.sh("perfgate run s.toml");
  for (const std::string arguments : {"bless --from ''", "bless --baselines ''",
                                      "run s.toml --out ''", "profile -o '' -- true"}) {
    const Outcome outcome = box.sh("perfgate " + arguments);
    EXPECT_THAT(outcome, Exits(2)) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr("the path is empty"));
  }
  EXPECT_FALSE(box.has(k_baseline));
}

TEST_F(Usage, OnlyNeverSelectsNothingQuietly) {
  box.write("s.toml", "name = 'team/nightly'\n" + recorded("w"));
  EXPECT_THAT(box.sh("perfgate bless s.toml --only nightly/w"), Exits(2));
}

TEST_F(Usage, HelpVersionAndListGoToStdout) {
  EXPECT_THAT(box.sh("perfgate --help").out, HasSubstr("bless"));
  EXPECT_THAT(box.sh("perfgate profile --help").out, HasSubstr("-- COMMAND"));
  EXPECT_THAT(box.sh("perfgate --version").out, ::testing::StartsWith("perfgate "));
  EXPECT_THAT(box.sh("perfgate list").out, AllOf(HasSubstr("kernel_time"), HasSubstr("junit.xml")));
}

TEST_F(Usage, ListExplainsAMetricARuleOrAKey) {
  EXPECT_THAT(box.sh("perfgate list sync_count").out, HasSubstr("`.item()` makes one"));
  EXPECT_THAT(box.sh("perfgate list pageable_copy").out, HasSubstr("pin_memory"));
  EXPECT_THAT(box.sh("perfgate list window").out, HasSubstr("nvtx:GLOB"));
  const Outcome misspelt = box.sh("perfgate list added_snyc");
  EXPECT_THAT(misspelt, Exits(2));
  EXPECT_THAT(misspelt.err, HasSubstr("did you mean 'added_sync'?"));
}

TEST_F(Usage, AMistakeInAnySuiteStopsEverythingBeforeItRuns) {
  box.write("good.toml", "[[workload]]\nname = 'a'\nsource = 'host'\ncommand = 'touch ran'\n");
  for (const auto& [line, explanation] : std::vector<std::pair<std::string, std::string>>{
           {"warmups = 1", "did you mean 'warmup'?"},
           {"budgets.kernel_tim = { max = '1s' }", "did you mean 'kernel_time'?"},
           {"budgets.wall_time = { max = '5 MB' }", "5 MB"},
           {"env.A = '${PERFGATE_NEVER_SET}'", "PERFGATE_NEVER_SET"}}) {
    box.write("bad.toml", "[[workload]]\nname = 'b'\ncommand = 'touch ran'\n" + line);
    for (const std::string command : {"run", "bless"}) {
      const Outcome outcome = box.sh("perfgate " + command + " good.toml bad.toml");
      EXPECT_THAT(outcome, Exits(2));
      EXPECT_THAT(outcome.err, AllOf(HasSubstr("bad.toml:4:"), HasSubstr(explanation)));
    }
  }
  EXPECT_FALSE(box.has("ran"));
}

TEST_F(Usage, AMistakeInASuiteLeavesNoEarlierReport) {
  ASSERT_THAT(box.sh("perfgate bless s.toml && perfgate run s.toml"), Exits(0));
  EXPECT_THAT(box.sh("echo 'typo = 1' >> s.toml; perfgate run s.toml"), Exits(2));
  EXPECT_THAT(box.sh("find perfgate-out -type f").out, IsEmpty());
}

TEST_F(Usage, OffATerminalProgressIsPlainLinesOnStderr) {
  const Outcome outcome = box.sh("TERM=xterm perfgate run s.toml");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("s/w: run 1 of 4\n"), HasSubstr("s/w: run 4 of 4\n")));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("kernel_time"), Not(HasSubstr("run 1 of"))));
  EXPECT_EQ((outcome.out + outcome.err).find_first_of("\x1b\r"), std::string::npos);
}

TEST_F(Usage, ATerminalGetsColourUnlessNoColorIsSet) {
  const auto on_terminal = [&](const std::string& no_colour) {
    return box
        .sh("TERM=xterm NO_COLOR=" + no_colour +
            " script -qc 'perfgate run s.toml' /dev/null </dev/null")
        .out;
  };
  const auto coloured = ::testing::ContainsRegex("\x1b\\[[0-9;]+m");
  EXPECT_THAT(on_terminal(""), AllOf(coloured, HasSubstr("\r\x1b[K")));
  EXPECT_THAT(on_terminal("1"), AllOf(Not(coloured), HasSubstr("kernel_time")));
}

TEST_F(Usage, OutputThatCannotBeWrittenIsAnError) {
  EXPECT_THAT(box.sh("perfgate list > /dev/full"), Exits(2));
}

}  // namespace
}  // namespace perfgate::test
