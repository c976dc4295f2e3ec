#include "framework/formats/trace_file.hpp"
#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using Profile = LiveTest;

TEST_F(Profile, LeavesTheProgramItsInputAndOutput) {
  const Outcome outcome =
      box.sh("echo typed | perfgate profile -o new/t.trace -- sh -c 'cat; echo grumble >&2'");
  EXPECT_THAT(outcome, Exits(0));
  EXPECT_EQ(outcome.out, "typed\n");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("grumble\n"), HasSubstr("wrote new/t.trace")));
}

TEST_F(Profile, PassesArgumentsUntouched) {
  EXPECT_EQ(
      box.sh("perfgate profile -o t -- printf '<%s>' '[a,b]' --flag -o '' 'x y' -- --help").out,
      "<[a,b]><--flag><-o><><x y><--><--help>");
}

TEST_F(Profile, ExitsAsTheProgramDid) {
  EXPECT_THAT(box.sh("perfgate profile -o t -- sh -c 'exit 42'"), Exits(42));
  EXPECT_THAT(box.sh("perfgate profile -o t -- sh -c 'kill -KILL $$'"), Exits(137));
}

TEST_F(Profile, AProgramThatCannotStartKeepsTheOldTrace) {
  box.write("t", "old");
  const Outcome outcome = box.sh("perfgate profile -o t -- no-such-program");
  EXPECT_THAT(outcome, Exits(2));
  EXPECT_THAT(outcome.err, HasSubstr("cannot start 'no-such-program'"));
  EXPECT_EQ(box.read("t"), "old");
}

TEST_F(Profile, ChecksItsOutputBeforeRunning) {
  EXPECT_THAT(box.sh("perfgate profile -o s.toml/t -- touch ran"), Exits(2));
  EXPECT_THAT(box.sh("perfgate profile -o w -- touch ran"), Exits(2));
  EXPECT_THAT(box.sh("perfgate profile -o - -- touch ran"), Exits(2));
  EXPECT_FALSE(box.has("ran"));
}

TEST_F(Profile, RefusesASamplePeriodWithNothingToSample) {
  const Outcome outcome = box.sh("perfgate profile -o t --sample-period 5ms -- true");
  EXPECT_THAT(outcome, Exits(2));
  EXPECT_THAT(outcome.err, HasSubstr("--trace cuda,nvtx,nvml"));
  EXPECT_THAT(box.sh("perfgate profile -o t --trace nvml --sample-period 5ms -- true"), Exits(0));
}

TEST_F(Profile, ASuiteGatesOnItsTraceUnlessTheProgramFailed) {
  box.write("s.toml", R"([[workload]]
      name = 'w'
      traces = 't.trace'
      window = 'nvtx:outer'
      budgets.wall_time = { max = '60min' })");
  ASSERT_THAT(box.sh("perfgate profile -o t.trace -- nvtx_workload nested && perfgate run s.toml"),
              Exits(0));
  EXPECT_EQ(box.check("wall_time").at("current"),
            ranges_in(read_trace(box / "t.trace")).at(0).time.duration().count());

  const Outcome failed = box.sh(
      "perfgate profile -o t.trace -- sh -c 'nvtx_workload nested; exit 9'; perfgate run s.toml");
  EXPECT_THAT(failed, Exits(3));
  EXPECT_THAT(failed.out, HasSubstr("status 9"));
}

}  // namespace
}  // namespace perfgate::test
