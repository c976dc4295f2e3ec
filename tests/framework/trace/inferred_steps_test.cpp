#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "framework/trace/steps.hpp"
#include "framework/trace/validity.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/loops.hpp"
#include "tests/support/measuring.hpp"

namespace perfgate::test {
namespace {

/// "20 from the optimizer", or "none".
std::string found_in(const std::string& script, const std::optional<StepMarker>& expected = {}) {
  const Steps steps = find_steps(run_of(script).build(), expected);
  return steps.marker
             ? std::to_string(most_steps(steps.times)) + " from " + to_string(*steps.marker)
             : "none";
}

std::string by_kernels(int steps, int launches) {
  return std::to_string(steps) + " from " + to_string({StepMarker::Kind::kernels, "", launches});
}

/// A pass through a model of so many layers.
std::string forward(int layers) {
  return "ep" + repeated("nqanmgm", layers) + "nh";
}

TEST(StepsFromKernels, AreTheOuterLoopAndNotItsLayers) {
  EXPECT_EQ(found_in("iiij" + repeated(forward(24), 30)), by_kernels(30, 172));
}

TEST(StepsFromKernels, AreTokensAndNotRequestsIfTheHostTakesPartInEach) {
  const std::string request =
      "EP" + repeated("nfanwgw", 4) + "nh." + repeated(forward(4) + ".", 15);
  EXPECT_EQ(found_in(repeated(request, 10)), by_kernels(160, 32));
}

TEST(StepsFromKernels, AreTokensThoughThePromptTakesMuchOfTheWork) {
  const std::string request = "E" + repeated("RC", 50) + "hm." + repeated("ercrchm.", 39);
  EXPECT_EQ(found_in(repeated(request, 12)), by_kernels(480, 7));
}

TEST(StepsFromKernels, AreIterationsAndNotTrialsOfWhichThereAreFew) {
  EXPECT_EQ(found_in(repeated("z" + repeated("abc", 100) + "r.", 4)), by_kernels(400, 3));
}

TEST(StepsFromKernels, AreNotTheTurnsOfALoopOverTensorsAtTheEndOfEach) {
  const std::string step = "EP" + repeated("NQANMGM", 30) + "NH" + repeated("xyz", 150);
  EXPECT_EQ(found_in(repeated(step, 25)), by_kernels(25, 664));
}

TEST(StepsFromKernels, HoldAllTheirMicroBatchesAndAnyValidation) {
  const std::string micro_batch = forward(2) + "lbcbd.";
  EXPECT_EQ(found_in(repeated(repeated(micro_batch, 3) + "stu", 12)), by_kernels(12, 72));
  const std::string epoch = repeated(micro_batch + "stu", 20) + repeated(forward(2) + "l.", 4);
  EXPECT_EQ(found_in(repeated(epoch, 3)), by_kernels(60, 26));
}

TEST(StepsFromRanges, AreNotThoseOfACheckpointInSomeOfThem) {
  for (const std::string step : {"{step|ab", "{step|~"}) {
    const std::string turn = repeated(step + "}", 24).append(step).append("{save|.}}");
    EXPECT_EQ(found_in(repeated(turn, 8)), "200 from the range 'step'");
  }
}

TEST(StepsFromKernels, MayBeOneOrTwoLaunches) {
  EXPECT_EQ(found_in("i" + repeated("k", 50) + "r"), by_kernels(50, 1));
  EXPECT_EQ(found_in("i" + repeated("ab", 50) + "r"), by_kernels(50, 2));
}

TEST(StepsFromKernels, HoldAllSweepsOfOneKernelIfTheHostReadsAfterEveryFew) {
  const std::string sweeps = "i" + repeated("kkkkkkkk.", 40);
  EXPECT_EQ(found_in(sweeps), by_kernels(40, 8));
  EXPECT_EQ(found_in(sweeps, StepMarker{StepMarker::Kind::kernels, "", 1}), by_kernels(320, 1));
  EXPECT_EQ(found_in("i" + repeated(repeated("k", 100) + ".", 10)), by_kernels(1000, 1));
  EXPECT_EQ(found_in("i" + repeated("k.", 50)), by_kernels(50, 1));
}

TEST(StepsFromKernels, AreNeverAGuess) {
  EXPECT_EQ(found_in(forward(4)), "none");
  EXPECT_EQ(found_in("abcdefghijklmnop"), "none");
  // None of three phases holds half of the work.
  EXPECT_EQ(found_in(repeated("ab", 30) + repeated("cd", 30) + repeated("ef", 30)), "none");
}

TEST(StepsFromKernels, AreNoneAmongKernelsThatAllHaveOneTime) {
  TraceBuilder trace;
  for (int i = 0; i < 99; ++i) {
    trace.kernel("k", 1ms, 2ms);
  }
  EXPECT_EQ(steps_found(trace.build()), 0);
}

TEST(StepsFromKernels, LeaveOutWhatAnAutotunerLaunches) {
  EXPECT_EQ(found_in("{triton.autotune|" + repeated("zk", 500) + "}" + repeated("akb", 20)),
            by_kernels(20, 3));
}

TEST(StepsFromKernels, StayThoseOfAnotherRunWhenASyncComesIntoEachLayer) {
  const std::string run = repeated("e" + repeated("nqa.nmgm", 24) + "h.", 30);
  EXPECT_EQ(found_in(run), by_kernels(720, 7));
  EXPECT_EQ(found_in(run, StepMarker{StepMarker::Kind::kernels, "", 170}), by_kernels(30, 170));
}

TEST(StepsFromKernels, DoNotDoubleWhenTheirWorkDoes) {
  EXPECT_EQ(found_in(repeated("i" + forward(1) + forward(1) + "r.", 30),
                     StepMarker{StepMarker::Kind::kernels, "", 13}),
            by_kernels(30, 24));
}

RC_GTEST_PROP(StepsFromKernels, AreExactForAnyBodyBetweenAnyEnds, ()) {
  const auto letters = [](char first, char last, int most) {
    return *rc::gen::container<std::string>(*rc::gen::inRange(0, most),
                                            rc::gen::inRange(first, last));
  };
  const std::string body = "a" + letters('b', 'h', 60) + "h";
  const int turns = *rc::gen::inRange(12, 40);
  const TraceBuilder run =
      run_of(letters('q', 'z', 6) + repeated(body, turns) + letters('q', 'z', 6));
  RC_ASSERT(value_of(run, "step_count") == turns);
  RC_ASSERT(value_of(run, "kernel_count", "steps") ==
            (turns - 2) * static_cast<double>(body.size()));
}

TEST(StepsFromGraphs, AreFoundThoughTheOptimizerInThemWasSeenWhileItWasCaptured) {
  EXPECT_EQ(found_in(repeated("fb{Optimizer.step|o}", 4) + repeated("r*", 40)),
            "40 from the launches of a CUDA graph");
}

TEST(StepsFromRanges, AreThoseOfTheRangeAroundMostOfAStep) {
  std::string run;
  for (int i = 0; i < 20; ++i) {
    run +=
        "{batch " + std::to_string(i) + "|{copy|c}" + repeated("{layer|ab}", 3) + "{aten::sum|s}}";
  }
  EXPECT_EQ(found_in("{all|" + run + "}"), "20 from the range 'batch #'");
}

TEST(StepsFromRanges, AreNotThoseOfARangeInSetUpOrOfALibrary) {
  EXPECT_EQ(found_in(repeated("{load|l}", 10) + repeated("a{ncclAllReduce|n}bc", 30)),
            by_kernels(30, 4));
}

TEST(StepsFromRanges, AreNotNumberedLayers) {
  EXPECT_EQ(found_in(repeated("{layer 0|abc}{layer 1|abc}{layer 2|abc}{layer 3|abc}h.", 20)),
            by_kernels(20, 13));
}

TEST(StepsFromRanges, NeedNoGpu) {
  EXPECT_EQ(found_in(repeated("{epoch|" + repeated("{batch|{read|}{read|}}", 30) + "}", 3)),
            "90 from the range 'batch'");
}

TEST(StepsFromXla, AreThoseOfItsHeaviestProgramWhateverItsId) {
  const auto program = [](const char* name, int id, const char* work) {
    return fmt::format("{{XlaModule:#hlo_module={},program_id={}#|{}}}", name, id, work);
  };
  const std::string tuning =
      "{XlaCompile:#module=jit_step#|" + repeated(program("dot", 9, "g"), 200) + "}";
  const auto steps = [&](int id) {
    return repeated(program("jit_split", 1, "s") + program("jit_step", id, "abcd"), 10);
  };
  EXPECT_EQ(found_in(tuning + steps(2) + steps(3)), "20 from the XLA program jit_step");
}

std::optional<double> steps_measured(const std::string& script, std::optional<int> most = {},
                                     const char* spelling = "steps") {
  Window window = parse_window(spelling);
  window.max_steps = most;
  const Trace trace = run_of(script).build();
  return find_metric("step_count")->measure(select_window(trace, window).value());
}

const std::string k_step = "{step|ab}";
const std::string k_compiling_step = "{step|{torch.compile|}ab}";

TEST(WarmUp, IsAStepOrTwoThatCompileWhereverTheyAre) {
  const std::string stretch = repeated(k_step, 9) + k_compiling_step;
  EXPECT_EQ(steps_measured(repeated(stretch, 2) + repeated(k_step, 10)), 26);
  EXPECT_EQ(steps_measured(repeated(stretch, 3)), 28);
  EXPECT_EQ(steps_measured(repeated(stretch, 2), {}, "steps:skip=3"), 17);
}

TEST(WarmUp, IsASlowStartUnlessLaterStepsAreAsSlow) {
  const std::string start = repeated(k_step, 4) + "~" + repeated(k_step, 36);
  EXPECT_EQ(steps_measured(start), 35);
  EXPECT_EQ(steps_measured(start + "~" + k_step), 39);
}

TEST(MaxSteps, CountsOnlyMeasuredStepsInAnyWindow) {
  const std::string run = repeated(k_step, 5) + k_compiling_step + repeated(k_step, 40);
  EXPECT_EQ(steps_measured(run, 10), 10);
  EXPECT_EQ(steps_measured(run, 1000), 43);
  EXPECT_EQ(steps_measured("{loop|" + run + "}", 10, "nvtx:loop"), 10);
  EXPECT_EQ(steps_measured(run, 10, "all"), 10);
}

TEST(MaxSteps, CountsTheRangesThatAreBothTheStepsAndTheWindow) {
  const Trace trace = run_of(repeated("{step|ab}~", 20)).build();
  Window window = parse_window("nvtx:step");
  window.max_steps = 10;
  const TraceView view = valid_window(trace, window);
  EXPECT_EQ(most_steps(steps_within(view)), 10U);
  EXPECT_EQ(view.kernels.size(), 20U);
}

TEST(MaxSteps, LeavesStepsAloneWhoseWorkIsNotRecordedYet) {
  const Trace trace = run_of(repeated("{ProfilerStep#1|.}", 20)).build();
  EXPECT_TRUE(select_window(trace, {.max_steps = 10}).value().extent.empty());
}

TEST(MaxSteps, MakesWhatFollowsIrrelevant) {
  const std::string start = repeated(k_step, 5) + k_compiling_step + repeated(k_step, 10);
  const auto kernels_in = [](const std::string& script) {
    const Trace trace = run_of(script).build();
    return select_window(trace, {.kind = Window::Kind::steps, .max_steps = 10})->extent.parts();
  };
  EXPECT_EQ(kernels_in(start), kernels_in(start + repeated(k_compiling_step, 5)));
}

TEST(WindowOfSteps, IsTheWholeRunIfThereAreNoneAndNoOtherRunHadAny) {
  const Trace trace = run_of("abc").build();
  Window window = parse_window("steps");
  const TraceView whole = valid_window(trace, window);
  EXPECT_EQ(whole.kernels.size(), 3);
  EXPECT_EQ(to_string(settled_by(whole, window)), "all");

  window.marker = StepMarker{StepMarker::Kind::optimizer};
  EXPECT_THROW(valid_window(trace, window), InvalidRun);
}

}  // namespace
}  // namespace perfgate::test
