#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

using Init = LiveTest;
using Calibrate = RecordedTest;

TEST_F(Init, WritesASuiteThatPassesAsWritten) {
  ASSERT_THAT(box.sh("perfgate init -- true"), Exits(0));
  EXPECT_THAT(box.read("perfgate.toml"), HasSubstr("source = \"host\""));
  EXPECT_THAT(box.sh("perfgate bless perfgate.toml && perfgate run perfgate.toml"), Exits(0));
}

TEST_F(Init, KeepsTheCommandAndItsFolderExactly) {
  box.write("job/show.sh", "printf '%s|' \"$@\" > seen\n");
  ASSERT_THAT(
      box.sh(
          R"sh(cd job; perfgate init -o ../ci/s.toml -- sh show.sh '${HOME}' '$${x' 'a"b\' "$(printf 'µ\tb')" '')sh"),
      Exits(0));
  const std::string first = box.read("job/seen");
  ASSERT_THAT(box.sh("rm job/seen; perfgate bless ci/s.toml"), Exits(0));
  EXPECT_EQ(box.read("job/seen"), first);
  EXPECT_TRUE(box.has("baselines/s/host/show.json"));
}

TEST_F(Init, NeitherOverwritesASuiteNorWritesOneForAFailure) {
  EXPECT_THAT(box.sh("perfgate init -o s.toml -- touch ran"), Exits(2));
  EXPECT_FALSE(box.has("ran"));
  EXPECT_THAT(box.sh("perfgate init -- false"), Exits(3));
  EXPECT_FALSE(box.has("perfgate.toml"));
}

TEST_F(Calibrate, SuggestsALimitThatUnchangedCodePasses) {
  const std::vector<int> times{960, 980, 990, 1000, 1000, 1010, 1020, 1040};
  record_times("w", times);
  box.write("s.toml",
            recorded("w", "{ max_increase = '0.5%' }") + "budgets.kernel_count.max = 1\n");
  const Outcome outcome = box.sh("perfgate calibrate s.toml");
  ASSERT_THAT(outcome, Exits(0));
  EXPECT_THAT(outcome.out,
              testing::ContainsRegex(
                  R"(kernel_time +1.00 ms +2.5% +11.0% +11.0%  +7.5% +\+0.5% +too tight)"));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("kernel_count +1 +none +any +any +0%"));

  box.write("s.toml", recorded("w", "{ max_increase = '7.5%' }"));
  EXPECT_THAT(box.sh("perfgate bless && perfgate run --strict s.toml"), Exits(0));
}

TEST_F(Calibrate, ClaimsNothingFromOneRunOrAFailure) {
  record_times("w", {100});
  EXPECT_THAT(box.sh("perfgate calibrate s.toml").out,
              HasSubstr("noise of kernel_time is unknown"));
  box.write("w/1.trace", "junk");
  EXPECT_THAT(box.sh("perfgate calibrate s.toml"), Exits(2));
}

}  // namespace
}  // namespace perfgate::test
