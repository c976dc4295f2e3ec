#include "framework/trace/data_loaders.hpp"
#include "framework/trace/steps.hpp"
#include "tests/framework/cli/real_python.hpp"
#include "tests/support/measuring.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

class RealPyTorch : public RealPython {
 protected:
  RealPyTorch() : RealPython("torch") {}
};

TEST_F(RealPyTorch, LoadersWorkAsWithoutTheHook) {
  run_both_ways("loaders.py", "fork spawn forkserver");
  std::map<ProcessId, int> fetches;
  for (const Span& range : ranges_in(trace)) {
    if (range.kind == SpanKind::data_fetch) {
      ++fetches[range.process];
    }
  }
  // Each persistent worker makes two epochs of three batches.
  EXPECT_EQ(std::ranges::count(fetches, 6, [](const auto& entry) { return entry.second; }), 3);
  const LoaderSummary loader = summarise_loader(select_window(trace, {}).value()).value();
  EXPECT_THAT(loader.site, ::testing::StartsWith("loaders.py:"));
  EXPECT_EQ(loader.settings.at("persistent_workers"), "True");
  EXPECT_GT(loader.workers_busy, 0);
}

TEST_F(RealPyTorch, OptimizersWorkAsWithoutTheHook) {
  run_both_ways("optimizers.py");
  EXPECT_EQ(count(SpanKind::optimizer_step), 7);
}

TEST_F(RealPyTorch, AnUpdateOfOneGroupAtATimeIsOneStep) {
  run_both_ways("sharded.py");
  EXPECT_EQ(count(SpanKind::optimizer_step), 18);
  EXPECT_EQ(steps_found(trace), 5);
}

TEST_F(RealPyTorch, CompiledStepsKeepTheirGraphsAndAreMarked) {
  run_both_ways("compiled.py", "function method fullgraph epoch");
  // The steps under fullgraph run no Python.
  EXPECT_EQ(count(SpanKind::optimizer_step), 4 + 4 + 8);
  EXPECT_GT(count(SpanKind::compile), 0);
}

}  // namespace
}  // namespace perfgate::test
