#include "framework/gate/cut_traces.hpp"

#include <gmock/gmock.h>

#include "tests/framework/gate/gating.hpp"

namespace perfgate::test {
namespace {

std::optional<Problem> problem_of(const Measurement& baseline, const Measurement& current) {
  return cut_kernels({&baseline, current});
}

TEST(CutTraces, AreAProblemIfTheKernelsThatTheyLackTakeTimeOnTheOtherSide) {
  const auto imported = [](double calls, const std::vector<Launches>& kernels) {
    Measurement run = with(launching(kernels),
                           {{{subjects::k_call, "launch"}, {{k_count, {{calls, calls, calls}}}}}});
    run.source = "traces";
    return run;
  };
  const Measurement whole = imported(62, {{"small", 60, 100}, {"last", 2, 1500}});
  const Measurement cut = imported(62, {{"small", 60, 100}});
  EXPECT_THAT(problem_of(whole, cut).value().cause,
              testing::StartsWith("the current traces lack the kernels of 2 launch calls"));
  EXPECT_THAT(problem_of(cut, whole).value().cause, testing::StartsWith("the baseline's"));
  EXPECT_FALSE(problem_of(cut, cut));
  EXPECT_FALSE(problem_of(whole, imported(60, {{"small", 60, 100}})));
  EXPECT_FALSE(problem_of(imported(62, {{"small", 60, 100}, {"last", 2, 10}}), cut));
}

}  // namespace
}  // namespace perfgate::test
