#include "framework/runner/turns/first_run.hpp"

#include <gmock/gmock.h>

#include "framework/base/text.hpp"
#include "framework/formats/trace_file.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/trace/validity.hpp"
#include "tests/support/files.hpp"
#include "tests/support/loops.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using Kind = wire::Cue::Kind;

FirstRun first_run_of(const Trace& trace, const char* window, const Workload& workload = {}) {
  const TraceView view = valid_window(trace, parse_window(window));
  return learn_from(view, settled_by(view, parse_window(window)), workload,
                    sample_metrics(view, {}));
}

Trace recorded(const std::string& name) {
  return read_trace(source_file("examples/recordings/mnist-" + name + "-1.trace"));
}

/// After two seconds of start-up.
Trace started_slowly(const std::string& script) {
  return run_of("~" + script).usage({.lifetime = {0s, 10s}}).build();
}

TEST(FirstRun, OfTrainingIsHeldWhereItsWindowOpensAndLeavesOnceThatCloses) {
  const FirstRun first = first_run_of(recorded("baseline"), "nvtx:measure");
  ASSERT_TRUE(first.hold) << first.why_no_turns;
  EXPECT_EQ(first.hold->cue.glob, "measure");
  EXPECT_EQ(first.hold->opens, 1);
  EXPECT_EQ(first.hold->closes, 2);
  EXPECT_THAT(first.why_no_turns, HasSubstr("ahead of the GPU"));
}

TEST(FirstRun, ThatWaitsForItsLoadersWorkersTakesNoTurns) {
  EXPECT_THAT(first_run_of(recorded("starved"), "nvtx:measure").why_no_turns,
              HasSubstr("DataLoader"));
}

TEST(FirstRun, ThatAutotunesIsHeldBeforeItUsesTheGpu) {
  const std::string steps = "{measure|" + repeated("ab.", 40) + "}";
  EXPECT_EQ(first_run_of(started_slowly("ab." + steps), "nvtx:measure").hold.value().cue.kind,
            Kind::range);
  EXPECT_EQ(first_run_of(started_slowly("{triton.autotune|ab.}" + steps), "nvtx:measure")
                .hold.value()
                .cue.kind,
            Kind::cuda);
}

TEST(FirstRun, IsNotHeldBeforeItUsesTheGpuIfWhatItDoesUntilThenIsTimed) {
  const Trace trace = started_slowly("{job|~ab.{measure|ab.}}");
  EXPECT_TRUE(first_run_of(trace, "nvtx:measure").hold_before_cuda);
  EXPECT_FALSE(first_run_of(trace, "nvtx:job").hold_before_cuda);
  EXPECT_TRUE(first_run_of(trace, "all").hold);
  const Workload workload{
      .budgets = {{.metric = "wall_time", .scope = {Scope::Kind::range, "job"}}}};
  EXPECT_FALSE(first_run_of(trace, "all", workload).hold);
}

TEST(FirstRun, NorIfABenchmarkRunsUntilThen) {
  const auto hold_with_benchmark_at = [](Nanos time) {
    const Trace trace =
        run_of("~ab.")
            .own_mark("Benchmark rounds=5 marked=0 calls=1 graph=0 ps=9 parse", time)
            .usage({.lifetime = {0s, 10s}})
            .build();
    return first_run_of(trace, "all").hold;
  };
  EXPECT_FALSE(hold_with_benchmark_at(1s));
  EXPECT_TRUE(hold_with_benchmark_at(3s));
}

TEST(FirstRun, TakesTurnsByWhateverShowsItsSteps) {
  const auto cue_of = [](const std::string& step) {
    return first_run_of(started_slowly(repeated(step, 60)), "steps").steps.value().cue;
  };
  EXPECT_EQ(cue_of("ab.").kind, Kind::kernel);
  EXPECT_EQ(cue_of("*.").kind, Kind::graph);
  EXPECT_EQ(cue_of("{batch 7|ab.}").glob, "batch *");
  EXPECT_TRUE(glob_match(cue_of("{XlaModule:#hlo_module=jit_step,program_id=7#|ab.}").glob,
                         "XlaModule:#hlo_module=jit_step,program_id=9#"));
}

TEST(FirstRun, WithABudgetOnAPrintedFigureHasAllRunsTakenAlone) {
  const Workload workload{.budgets = {{.metric = "rate", .scope = {Scope::Kind::figure}}}};
  const FirstRun first = first_run_of(started_slowly(repeated("ab.", 60)), "steps", workload);
  EXPECT_FALSE(first.hold || first.steps);
}

}  // namespace
}  // namespace perfgate::test
