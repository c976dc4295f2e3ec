#include <gmock/gmock.h>

#include "reporters/pages/report.hpp"
#include "tests/reporters/reports.hpp"

namespace perfgate {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Illustration with_steps(const std::vector<double>& times) {
  return {.step_times = std::make_shared<StepTimes>(StepTimes{times.size(), 1, times, times})};
}

std::string shown_steps(Verdict verdict, Illustration baseline, Illustration current) {
  Report report = test::report_of(test::check_with(verdict));
  report.workloads[0].baseline_illustration = std::move(baseline);
  report.workloads[0].illustration = std::move(current);
  return render_markdown(report);
}

TEST(Sparklines, ShowACreepOnTheBaselinesScaleWhereNoiseIsFlat) {
  EXPECT_THAT(shown_steps(Verdict::regressed, with_steps({100, 101, 100, 101}),
                          with_steps({100, 110, 120, 130, 140, 150, 160, 170})),
              AllOf(HasSubstr("| baseline | 4 |"), HasSubstr("`▁▁▁▁`"), HasSubstr("`▁▂▃▄▅▆▇█`"),
                    HasSubstr("from 100 ns to 170 ns")));
}

TEST(Sparklines, KeepOneStallAmongAMillionStepsWithoutABaseline) {
  StepTimes times{1'000'000, 2000, std::vector(500, 1e6), std::vector(500, 1e6)};
  times.longest[499] = 9e6;
  EXPECT_THAT(
      shown_steps(Verdict::over_budget, {}, {.step_times = std::make_shared<StepTimes>(times)}),
      AllOf(HasSubstr("| 1.00 ms | 9.00 ms | `▁▁▁"), HasSubstr("▁▁█`"),
            HasSubstr("longest of 20000 steps"), Not(HasSubstr("| baseline |"))));
}

TEST(Sparklines, AreLeftOutOfAPass) {
  const Illustration steps = with_steps(std::vector(20, 1e6));
  EXPECT_THAT(shown_steps(Verdict::passed, steps, steps), Not(HasSubstr("▁")));
}

}  // namespace
}  // namespace perfgate
