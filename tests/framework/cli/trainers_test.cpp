#include "framework/trace/steps.hpp"
#include "framework/trace/trace_view.hpp"
#include "tests/framework/cli/real_python.hpp"

namespace perfgate::test {
namespace {

class Trainers : public RealPython {
 protected:
  Trainers() : RealPython("lightning") {}

  /// How often each step of the trace turned to a loader.
  std::vector<std::ptrdiff_t> waits_in_steps() const {
    std::vector<std::ptrdiff_t> waits;
    const TraceView all = select_window(trace, {}).value();
    for (const auto& [process, steps] : steps_within(all)) {
      for (const Interval& step : steps) {
        waits.push_back(std::ranges::count_if(trace.spans, [&](const Span& span) {
          return span.kind == SpanKind::data_wait && step.start <= span.time.start &&
                 span.time.start < step.end;
        }));
      }
    }
    return waits;
  }
};

TEST_F(Trainers, HuggingFaceHasAStepForEachUpdateOfAccumulatedBatches) {
  EXPECT_THAT(profile_script("hugging_face.py"), HasSubstr("updates: 8"));
  // The first update only starts a step, and the fourth step starts the second epoch.
  EXPECT_THAT(waits_in_steps(), ElementsAre(3, 3, 3, ::testing::Gt(3), 3, 3, 3));
}

TEST_F(Trainers, LightningsValidationLengthensOneStepAndMakesNone) {
  EXPECT_THAT(profile_script("lightning_fit.py"), HasSubstr("updates: 8"));
  EXPECT_THAT(waits_in_steps(), ElementsAre(2, 2, 2, ::testing::Ge(2 + 3), 2, 2, 2));
}

}  // namespace
}  // namespace perfgate::test
