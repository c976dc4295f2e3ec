#include "framework/suite/starter/starter.hpp"

#include <gmock/gmock.h>

#include <regex>

#include "framework/suite/load.hpp"
#include "framework/suite/starter/figure_offers.hpp"
#include "tests/support/loops.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

Workload workload_for(TraceBuilder trace, const std::string& output = "", bool was_ended = false) {
  trace.usage({.lifetime = {0s, 2min}});
  const Trial trial{{"python3", "-u", "src/train.py"}, ".", trace.build(), output, was_ended};
  return parse_suite(starter_for(trial).suite, "s.toml", {}).workloads.at(0);
}

std::optional<Budget> budget_on(const Workload& workload, std::string_view metric) {
  const auto found = std::ranges::find(workload.budgets, metric, &Budget::metric);
  return found == workload.budgets.end() ? std::nullopt : std::optional(*found);
}

TEST(StarterSuite, FitsItsNameSourceAndTimeoutToTheRun) {
  const Workload workload = workload_for(TraceBuilder().kernel("k", 0s, 1s));
  EXPECT_EQ(workload.name, "train");
  EXPECT_EQ(workload.source, Source::probe);
  EXPECT_GE(workload.timeout, 10min);
  EXPECT_EQ(workload.budgets.at(0).max_increase, Allowance{0.03});
}

TEST(StarterSuite, GivesATinyTimeALimitThatIsNotRelative) {
  EXPECT_EQ(workload_for(TraceBuilder().kernel("k", 0us, 2us)).budgets.at(0).max_increase,
            (Allowance{20'000, false}));
}

TEST(StarterSuite, TakesAsItsWindowWhatHoldsTheWork) {
  TraceBuilder trace;
  trace.range("load data", 0s, 50s).launch("upload", 1s, 1s, 2s).launch("k", 61s, 61s, 70s);
  EXPECT_EQ(to_string(workload_for(trace).window), "all");
  EXPECT_EQ(to_string(workload_for(trace.range("padded ", 60s, 71s)).window), "all");
  EXPECT_EQ(to_string(workload_for(trace.range("train", 60s, 71s)).window), "nvtx:train");
  trace.call("cuProfilerStart", 59s, 59s).call("cuProfilerStop", 72s, 72s);
  EXPECT_EQ(to_string(workload_for(trace).window), "profiler");
}

TEST(StarterSuite, TakesStepsIfThereAreEnoughAndNeverARangeOfTheHook) {
  TraceBuilder trace;
  const auto add_step = [&](int i) {
    trace.range("Optimizer.step", i * 2s, i * 2s + 1s).launch("k", i * 2s, i * 2s, i * 2s + 1s);
  };
  for (int i = 0; i < 7; ++i) {
    add_step(i);
  }
  EXPECT_EQ(to_string(workload_for(trace).window), "all");
  add_step(7);
  EXPECT_EQ(to_string(workload_for(trace).window), "steps");
}

TEST(StarterSuite, TakesInferredStepsOnlyIfTheyHoldMostOfTheWork) {
  const Workload workload = workload_for(run_of("i" + repeated("abc", 120)));
  EXPECT_EQ(workload.window, parse_window("steps"));
  EXPECT_EQ(workload.warmup, 0);
  EXPECT_TRUE(budget_on(workload, "step_time_p99"));
  EXPECT_EQ(workload_for(run_of(repeated("abc", 60) + repeated("de", 60))).window, Window{});
}

TEST(StarterSuite, NeverTakesACompilersRangeAndAllowsForItsAutotuner) {
  const Workload workload = workload_for(
      run_of("{XlaCompile:#module=f#|" + repeated("g", 500) + "}" + repeated("abc", 20)));
  EXPECT_EQ(workload.window, parse_window("steps"));
  EXPECT_EQ(budget_on(workload, "kernel_time")->max_increase, Allowance{0.05});
}

TEST(StarterSuite, WarnsOfAWindowWithLittleOfTheWork) {
  const auto share_with = [](int others) {
    return starter_for(
               {{"a"},
                ".",
                run_of(repeated("a{Optimizer.step|b}", 23) + repeated("z", others)).build()})
        .left_out;
  };
  EXPECT_EQ(share_with(0), "");
  EXPECT_EQ(share_with(354), "the window holds only 10.0% of the GPU's work");
}

/// 30 steps of 20 ms on the host, each with a range of that `length`.
Trial frames(Nanos length, Nanos afterwards) {
  TraceBuilder builder;
  for (int frame = 0; frame < 30; ++frame) {
    builder.range("frame " + std::to_string(frame), frame * 20ms, frame * 20ms + length);
  }
  Trial trial{{"a"}, ".", builder.build()};
  trial.trace.usage.lifetime = {0s, 600ms + afterwards};
  return trial;
}

TEST(StarterSuite, WarnsOfHostWorkAfterTheSteps) {
  EXPECT_EQ(starter_for(frames(20ms, 500ms)).left_out, "");
  EXPECT_THAT(starter_for(frames(20ms, 3s)).left_out, testing::HasSubstr("goes on for 3"));
}

TEST(StarterSuite, BudgetsTheRangeOfALoopThatKeepsAPace) {
  const auto budget_for = [](Nanos length) {
    const Suite suite = parse_suite(starter_for(frames(length, 0s)).suite, "s.toml", {});
    return budget_on(suite.workloads.at(0), "wall_time_p50");
  };
  EXPECT_FALSE(budget_for(19ms));
  EXPECT_EQ(to_string(budget_for(4ms).value().scope), "range:frame *");
}

TEST(StarterSuite, SaysThatOnlyTheLastOfARepeatedRateCounts) {
  const auto says_so = [](const std::string& output) {
    return starter_for({{"a"}, ".", run_of("k").build(), output}).suite.find("only the last") !=
           std::string::npos;
  };
  EXPECT_TRUE(says_so("12 tokens/s\n14 tokens/s\n"));
  EXPECT_FALSE(says_so("14 tokens/s\n"));
}

TEST(StarterSuite, EndsAProgramThatItHadToEnd) {
  EXPECT_EQ(workload_for(run_of(repeated("abcdefghij", 1000)), "", true).window.max_steps, 200);
  EXPECT_EQ(workload_for(run_of(repeated("abc~", 30)), "", true).window.max_steps, 20);
}

TEST(StarterSuite, GatesOnResultsThatTheProgramPrintedAtItsEnd) {
  const std::string output = "first token: 31.0 ms\n{\"tokens_per_s\": 412.5, \"ttft_ms\": 3}\n";
  const Workload workload = workload_for(run_of("k"), output);
  EXPECT_EQ(budget_on(workload, "tokens_per_s")->max_decrease, Allowance{0.1});
  EXPECT_EQ(budget_on(workload, "ttft_ms")->max_increase, Allowance{0.2});
  EXPECT_FALSE(budget_on(workload, "first_token_ms"));
  EXPECT_FALSE(budget_on(workload_for(run_of(repeated("abc", 50)), output, true), "tokens_per_s"));
}

/// Each as "name=value", once its regex has been seen to find that value.
std::vector<std::string> offers_in(const std::string& line) {
  std::vector<std::string> offers;
  for (const FigureOffer& offer : figures_printed_in(line)) {
    std::smatch match;
    EXPECT_TRUE(offer.regex.empty() || (std::regex_search(line, match, std::regex(offer.regex)) &&
                                        match[1] == offer.value))
        << offer.regex;
    offers.push_back(offer.name + "=" + offer.value);
  }
  return offers;
}

TEST(FigureOffers, AreRatesAndLatenciesAsProgramsPrintThem) {
  using testing::ElementsAre;
  EXPECT_THAT(offers_in("epoch 3: loss 0.25, 1520.5 images/s"), ElementsAre("images_per_s=1520.5"));
  EXPECT_THAT(offers_in("prefill: 900 tokens/sec, decode: 41.5 tokens/sec"),
              ElementsAre("prefill_tokens_per_sec=900", "decode_tokens_per_sec=41.5"));
  EXPECT_THAT(offers_in("{'train_runtime': '2.6', 'train_samples_per_second': '277.1'}"),
              ElementsAre("train_samples_per_second=277.1"));
  EXPECT_THAT(offers_in("Mean latency = 4.2ms (312 TFLOPS)"),
              ElementsAre("tflops=312", "mean_latency_ms=4.2"));
  EXPECT_THAT(offers_in("prefill 5000 tok/s, decode 50 tok/s"),
              ElementsAre("prefill_tok_per_s=5000", "decode_tok_per_s=50"));
  EXPECT_THAT(offers_in("step 100: p50 3.01 ms"), ElementsAre("p50_ms=3.01"));
}

TEST(FigureOffers, AreNotSetUpProgressOrWhatCouldNotBeReadBack) {
  for (const char* line : {"Load time: 310 ms", "took 12 ms", "12 passed in 3.2s", "1,200 tokens/s",
                           " 50%|##  | 5/10 [00:01<00:01, 4.2it/s, 80 samples/s]",
                           R"({"compile_ms": 900, "loss": 0.5, "steps": 10, "tps": "fast"})"}) {
    EXPECT_THAT(offers_in(line), testing::IsEmpty()) << line;
  }
}

}  // namespace
}  // namespace perfgate::test
