#include "reporters/pages/annotations.hpp"

#include <gmock/gmock.h>

#include "framework/base/text.hpp"

namespace perfgate::test {
namespace {

TEST(Annotations, KeepForeignTextFromEndingAPropertyOrStartingACommand) {
  const Check check{.budget = {.metric = "m", .place = {"a,b.toml", 3}},
                    .verdict = Verdict::invalid,
                    .note = "50%\n::error::x ##[y"};
  EXPECT_EQ(render_annotations({.workloads = {{.suite = "s", .name = "w::x", .checks = {check}}}}),
            "::error file=a%2Cb.toml,line=3,title=s/w%3A%3Ax%3A m invalid::n/a (limit none): 50%25 "
            "::error::x ## [y.\n");
}

TEST(Annotations, AreTenALevelSoThatWarningsDoNotCrowdOutFailures) {
  std::vector<Check> checks(15, {.verdict = Verdict::inconclusive});
  checks.push_back({.verdict = Verdict::regressed});
  checks.push_back({.verdict = Verdict::passed});
  const std::string text = render_annotations({.workloads = {{.checks = checks}}});
  EXPECT_THAT(text, testing::StartsWith("::error "));
  EXPECT_EQ(split(trim(text), '\n').size(), 11U);
}

}  // namespace
}  // namespace perfgate::test
