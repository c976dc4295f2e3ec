#include "framework/trace/data_loaders.hpp"

#include <gtest/gtest.h>

#include "framework/trace/hook_marks.hpp"
#include "framework/trace/steps.hpp"
#include "tests/support/measuring.hpp"

namespace perfgate::test {
namespace {

Trace as_from_the_hook(const TraceBuilder& builder) {
  Trace trace = builder.build();
  for (Span& mark : trace.spans) {
    mark.domain = mark.kind == SpanKind::mark ? trace.names.intern(wire::k_own_domain) : 0;
  }
  return trace;
}

std::optional<LoaderSummary> loader_in(const TraceBuilder& builder, std::string_view window) {
  const Trace trace = as_from_the_hook(builder);
  return summarise_loader(select_window(trace, parse_window(window)).value());
}

TEST(LoaderSummary, IsOfTheLoaderThatTheWindowWaitedForLongest) {
  constexpr auto wait = "DataLoader.__next__";
  TraceBuilder trace;
  trace.range("both", 100ms, 200ms).range("check", 140ms, 160ms).range("none", 190ms, 200ms);
  trace.range(wait, 0ms, 9ms).mark("DataLoader num_workers=2 workers=1,2 site=my train.py:5", 8ms);
  trace.range(wait, 110ms, 120ms);
  trace.range(wait, 140ms, 155ms).mark("DataLoader num_workers=0 workers= site=val.py:9", 154ms);
  trace.range(wait, 170ms, 180ms)
      .mark("DataLoader num_workers=2 workers=3,4 site=my train.py:5", 179ms);
  trace.process(1).range("DataLoader.fetch", 50ms, 130ms);
  trace.process(4).range("DataLoader.fetch", 170ms, 190ms);
  trace.process(9).range("DataLoader.fetch", 100ms, 200ms);
  EXPECT_EQ(loader_in(trace, "nvtx:both"),
            (LoaderSummary{"my train.py:5", {{"num_workers", "2"}}, 0.25}));
  EXPECT_EQ(loader_in(trace, "nvtx:check"),
            (LoaderSummary{"val.py:9", {{"num_workers", "0"}}, std::nullopt, 1}));
  EXPECT_EQ(loader_in(trace, "nvtx:none"), std::nullopt);
}

TEST(LoaderSummary, HoldsWhatTheProfilersNameTells) {
  const auto named = [](const std::string& kind) {
    return loader_in(
        TraceBuilder().range("enumerate(DataLoader)#" + kind + "DataLoaderIter.__next__", 0s, 1s),
        "all");
  };
  EXPECT_EQ(named("_SingleProcess"), (LoaderSummary{"", {{"num_workers", "0"}}}));
  EXPECT_EQ(named("_StatefulSingleProcess"), named("_SingleProcess"));
  EXPECT_EQ(named("_MultiProcessing"), LoaderSummary{});
}

TEST(BatchesInSteps, AreThoseOfTrainingThoughValidationHasMore) {
  TraceBuilder builder;
  Nanos now{};
  const auto take = [&](int batches, const std::string& site) {
    for (int batch = 0; batch < batches; ++batch, now += 2ms) {
      builder.range("DataLoader.__next__", now, now + 1ms).mark("DataLoader  site=" + site, now);
    }
  };
  for (int step = 0; step < 10; ++step, now += 2ms) {
    take(step == 5 ? 100 : 0, "val.py:9");
    take(4, "train.py:5");
    builder.range("Optimizer.step", now, now + 1ms);
  }
  const Trace trace = as_from_the_hook(builder);
  EXPECT_EQ(batches_in_steps(select_window(trace, {}).value()), 40);
}

TEST(Steps, TheHooksMarksTellOptimizersApart) {
  TraceBuilder trace;
  for (int i = 0; i < 6; ++i) {
    trace.range("Optimizer.step", i * 1s, i * 1s + 2ms);
    trace.mark(i % 2 == 0 ? "Optimizer 1" : "Optimizer 2", i * 1s + 1ms);
  }
  EXPECT_EQ(steps_found(as_from_the_hook(trace)), 2);
}

}  // namespace
}  // namespace perfgate::test
