#include "framework/origins/summary.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "framework/formats/measurement_json.hpp"
#include "framework/origins/costs.hpp"
#include "framework/origins/source_stacks.hpp"
#include "framework/system/atomic_file.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/measurements.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

class OriginSummary : public ::testing::Test {
 protected:
  std::string own(const std::string& file, const std::string& text) const {
    write_file(folder.path() / file, text);
    return folder.path() / file;
  }

  Origins summarise(const Variables& variables = {}) const {
    const Trace trace = builder.build();
    SourceTree tree(folder.path(), Secrets(variables));
    return summarise_origins(select_window(trace, {}).value(), tree);
  }

  static Costs total_of(const Origins& origins) {
    Costs total;
    for (const Stack& stack : origins.stacks) {
      add_costs(total, stack.costs);
    }
    return total;
  }

  static std::string stored(Origins origins) {
    Measurement measurement = steady({{"wall_time", 1}});
    measurement.origins = std::move(origins);
    return format_baseline(measurement);
  }

  TemporaryFolder folder;
  TraceBuilder builder;
};

TEST_F(OriginSummary, HoldsNoSecretAndNoHomeFolder) {
  const std::string file =
      own("src/a.py", "  get('/home/ann/data', 'hunter2hunter2', 'https://u:pw0rd@h/')\n");
  builder
      .stack({in_frame("main", file, 1), in_frame("leak", own("key.pem", "PRIVATE"), 1),
              in_frame("step", folder.path() / ".venv/lib/python3.12/site-packages/torch/x.py", 5),
              in_frame("dumps", "/home/ann/env/lib/python3.12/json/__init__.py", 6),
              in_frame("call", "/home/ann/other/b.py", 7)})
      .running(0ms, 1ms);
  std::vector<std::string> lines;
  for (const SourceLine& line : summarise({{"API_TOKEN", "hunter2hunter2"}}).lines) {
    lines.push_back(
        fmt::format("{}{}{}", place_of(line), line.in_library ? "" : " own ", line.text));
  }
  EXPECT_THAT(lines, ::testing::ElementsAre(
                         "src/a.py:1 own get('~/data', '${API_TOKEN}', 'https://u:***@h/')",
                         "key.pem:1 own ", "torch/x.py:5", "json/__init__.py:6", "b.py:7"));
}

TEST_F(OriginSummary, ChargesTheEntryOfAFunctionToItsCaller) {
  const std::string file = own("a.py", "def make(n):\n    pass\nmake(1)\n");
  builder.stack({in_frame("<module>", file, 3), in_frame("make", file, 1)}).running(0ms, 1ms);
  const Origins origins = summarise();
  ASSERT_EQ(origins.lines.size(), 1);
  EXPECT_EQ(origins.lines[0].text, "make(1)");
}

TEST_F(OriginSummary, PassesOverWhatIsLinkedIntoTheProgramsOwnBinary) {
  const std::string binary = own("solve", "");
  const auto answering = [&](const StackNode& caller, const char* callee) {
    builder = {};
    builder.stack({caller, in_frame(callee, binary, 0)}).running(0ms, 1ms);
    const Origins origins = summarise();
    const Stack& stack = origins.stacks.at(0);
    return origins.lines[stack.lines[answering_frame(stack, origins.lines).value()]].function;
  };
  EXPECT_EQ(answering(in_frame("main", own("solve.cu", "go();\n"), 1), "cufftExecC2C"), "main");
  EXPECT_EQ(answering(in_frame("main", binary, 0), "cudaLaunchKernel"), "main");
  EXPECT_EQ(answering(in_frame("main", binary, 0), "iterate"), "iterate");
}

TEST_F(OriginSummary, HasTheLinesOfABinaryThatWasBuiltElsewhere) {
  const std::string binary = own("solve", "");
  builder.stack({in_frame("_start", binary, 0), in_frame("main", "/builds/7/solve.cu", 69)})
      .running(0ms, 1ms);
  const Origins origins = summarise();
  const Stack& stack = origins.stacks.at(0);
  const SourceLine& line = origins.lines[stack.lines[*answering_frame(stack, origins.lines)]];
  EXPECT_THAT(place_of(line), ::testing::EndsWith("solve.cu:69"));
}

TEST_F(OriginSummary, KeepsWaitsForTheGpuAndForOtherThreadsOutOfHostTime) {
  builder.stack({in_frame("main", own("a.py", "f()"), 1)})
      .call("cudaDeviceSynchronize", 0ms, 3ms)
      .running(0ms, 4ms)
      .blocked(4ms, 10ms);
  builder.thread(101).running(4ms, 6ms);
  builder.thread(102).blocked(0ms, 10ms);
  Costs total = total_of(summarise());
  total.erase(costs::k_variance);
  total.erase(costs::k_late);
  EXPECT_EQ(total, (Costs{{costs::k_syncs, 1},
                          {costs::k_waiting, 3e6},
                          {costs::k_running, 3e6},
                          {costs::k_blocked, 4e6}}));
}

TEST_F(OriginSummary, OfAnyProgramIsSmallLosesNoTimeAndTakesFewLines) {
  std::string text;
  for (int line = 1; line <= 3000; ++line) {
    text +=
        fmt::format("hidden_states = self.projection_{}(hidden_states, attention_mask)\n", line);
  }
  const std::string file = own("model.py", text);
  for (std::uint32_t i = 0; i < 3000; ++i) {
    builder
        .stack({in_frame("main", file, 1),
                in_module(fmt::format("model.layers.{}.self_attn.q_proj", i)),
                in_frame("forward", file, i + 1),
                in_frame(fmt::format("helper_{}", i), "/usr/lib/python3.12/helpers.py", i),
                in_operator("aten::linear")})
        .launch("gemm", i * 1ms, i * 1ms, i * 1ms + 100us)
        .running(i * 1ms, (i + 1) * 1ms);
  }
  const Origins origins = summarise();
  EXPECT_EQ(cost_of(total_of(origins), costs::k_gpu_time), 3000 * 100e3);
  const std::string baseline = stored(origins);
  EXPECT_LT(baseline.size(), 200'000);
  EXPECT_LT(std::ranges::count(baseline.substr(baseline.find("\"origins\"")), '\n'), 12);
  EXPECT_EQ(format_baseline(parse_baseline(baseline, "b.json")), baseline);
}

TEST_F(OriginSummary, ThatIsDamagedIsRefused) {
  builder.stack({in_frame("main", own("a.py", "f()"), 1)}).running(0ms, 1ms);
  Origins origins = summarise();
  origins.stacks.at(0).lines = {7};
  EXPECT_THAT(error_of([&] { parse_baseline(stored(origins), "b.json"); }),
              HasSubstr("is not an index that is in its list"));
}

}  // namespace
}  // namespace perfgate::test
