#include "framework/formats/trace_file.hpp"
#include "framework/trace/data_loaders.hpp"
#include "framework/trace/steps.hpp"
#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/files.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

class RealPyTorch : public LiveTest {
 protected:
  static constexpr const char* k_python = R"("${PERFGATE_TEST_PYTHON:-python3}" )";

  void SetUp() override {
    const Outcome imported = box.sh(std::string(k_python) + "-c 'import torch'");
    // Whoever names a Python means these tests to run.
    if (current_variables().contains("PERFGATE_TEST_PYTHON")) {
      ASSERT_THAT(imported, Exits(0));
    } else if (imported.code != 0) {
      GTEST_SKIP() << "python3 has no PyTorch; set PERFGATE_TEST_PYTHON to one that has";
    } else {
      LiveTest::SetUp();
    }
  }

  /// Expects a script of tests/python to print the same under perfgate as alone.
  void run_both_ways(const std::string& script, const std::string& arguments = "") {
    box.write(script, read_file(source_file("tests/python/" + script)));
    const std::string command = k_python + script + " " + arguments;
    const Outcome alone = box.sh(command);
    ASSERT_THAT(alone, Exits(0));
    const Outcome hooked = box.sh("perfgate profile -o t.trace -- " + command);
    ASSERT_THAT(hooked, Exits(0));
    EXPECT_EQ(hooked.out, alone.out);
    trace = read_trace(box / "t.trace");
  }

  std::ptrdiff_t count(SpanKind kind) const {
    return std::ranges::count(trace.spans, kind, &Span::kind);
  }

  Trace trace;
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
  EXPECT_EQ(step_count(trace), 5);
}

TEST_F(RealPyTorch, CompiledStepsKeepTheirGraphsAndAreMarked) {
  run_both_ways("compiled.py", "function method fullgraph epoch");
  // The steps under fullgraph run no Python.
  EXPECT_EQ(count(SpanKind::optimizer_step), 4 + 4 + 8);
  EXPECT_GT(count(SpanKind::compile), 0);
}

}  // namespace
}  // namespace perfgate::test
