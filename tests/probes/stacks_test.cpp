// The real probe in real programs. Their launches go to the stand-in for CUDA.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <set>

#include "framework/formats/trace_file.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"
#include "tests/support/stack_text.hpp"

namespace perfgate::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

class Stacks : public ::testing::Test {
 protected:
  static constexpr const char* k_python = R"("${PERFGATE_TEST_PYTHON:-python3}" )";

  Outcome record(const std::string& command, std::string_view traced = "stacks") {
    Outcome outcome =
        box.sh(fmt::format("export LD_LIBRARY_PATH='{0}' PERFGATE_CUPTI='{0}/libcupti.so.13'\n"
                           "perfgate profile --trace {1} -o t.trace -- {2}",
                           built_file("checks/stand-in-cuda").string(), traced, command));
    trace = read_trace(box / "t.trace");
    return outcome;
  }

  Outcome run_script(const std::string& script, const std::string& argument = "",
                     std::string_view traced = "stacks") {
    box.write("stand_in_cuda.py", read_file(source_file("tests/python/stand_in_cuda.py")));
    source = read_file(source_file("tests/python/" + script));
    box.write(script, source);
    return record(k_python + script + " " + argument, traced);
  }

  /// "FUNCTION:LINE" for the first line of the source that has `text`.
  std::string at(std::string_view function, std::string_view text) const {
    const std::string before = source.substr(0, source.find(text));
    return fmt::format("{}:{}", function, std::ranges::count(before, '\n') + 1);
  }

  std::vector<std::string> kernel_stacks() const {
    std::vector<std::string> stacks;
    stacks.reserve(trace.kernels.size());
    for (const Kernel& kernel : trace.kernels) {
      stacks.push_back(stack_text(trace, origin_of(trace, kernel)));
    }
    return stacks;
  }

  std::set<std::string> sampled(SpanKind kind) const {
    std::set<std::string> stacks;
    for (const Span& sample : spans_of(trace, kind)) {
      stacks.insert(stack_text(trace, sample.context));
    }
    return stacks;
  }

  /// The frame that called `launch` for a kernel.
  const Context& launcher_of(std::size_t kernel) const {
    return trace.contexts[trace.contexts[origin_of(trace, trace.kernels.at(kernel))].parent];
  }

  Sandbox box;
  Trace trace;
  std::string source;
};

TEST_F(Stacks, OfPythonHaveItsFramesAndNoOthers) {
  const Outcome outcome = run_script("stacks_launches.py", "nested");
  ASSERT_EQ(outcome.code, 0) << outcome;
  EXPECT_TRUE(trace.captured.has(Activity::stacks));
  EXPECT_THAT(trace.blind_spots, IsEmpty());
  const std::vector<std::string> stacks = kernel_stacks();
  ASSERT_THAT(stacks, SizeIs(201));
  const std::string main = at("<module>", "globals()[");
  EXPECT_EQ(stacks[0], fmt::format("{} {} {} launch:14", main, at("nested", "list(generate"),
                                   at("generate", "yield")));
  EXPECT_THAT(std::span(stacks).subspan(1),
              Each(fmt::format("{} {} {} {} launch:14", main, at("nested", "Made()"),
                               at("__init__", "sorted"), at("<lambda>", "sorted"))));
  EXPECT_EQ(trace.names[launcher_of(0).file],
            std::filesystem::canonical(box / "stacks_launches.py"));
}

TEST_F(Stacks, TellApartCodeThatReusesAnAddress) {
  run_script("stacks_launches.py", "reused");
  for (std::size_t index = 0; index < 50; ++index) {
    EXPECT_EQ(trace.names[launcher_of(index).file], fmt::format("/made/€{}.py", index));
    EXPECT_EQ(launcher_of(index).line, 7 * index + 1);
  }
}

TEST_F(Stacks, OfAGraphsKernelsAreWhereTheyWereCaptured) {
  run_script("stacks_launches.py", "graph");
  EXPECT_THAT(kernel_stacks(), ElementsAre(HasSubstr(at("generate", "yield")),
                                           HasSubstr(at("graph", "# captured"))));
  EXPECT_THAT(stack_text(trace, trace.calls.back().context),
              EndsWith(at("graph", "cuGraphLaunch")));
}

TEST_F(Stacks, ComeFromThreadsThatEndAndFromForkedChildren) {
  EXPECT_EQ(run_script("stacks_launches.py", "threads").code, 0);
  EXPECT_THAT(kernel_stacks(), AllOf(SizeIs(20), Each(ContainsRegex("run:[0-9]+ launch:14$"))));

  const Outcome forked = run_script("stacks_launches.py", "forked");
  EXPECT_THAT(forked.err, Not(HasSubstr("Warning")));
  EXPECT_THAT(kernel_stacks(), ElementsAre(HasSubstr(at("forked", "# in the child"))));
  EXPECT_THAT(sampled(SpanKind::blocked), Each(Not(HasSubstr(at("forked", "os.wait")))));
}

TEST_F(Stacks, SurviveAKill) {
  run_script("stacks_launches.py", "killed");
  EXPECT_THAT(stack_text(trace, trace.calls.at(0).context),
              HasSubstr(at("killed", "# before the kill")));
}

TEST_F(Stacks, AreNotTakenUnlessAskedFor) {
  run_script("stacks_launches.py", "nested", "cuda,nvtx");
  EXPECT_FALSE(trace.captured.has(Activity::stacks));
  EXPECT_THAT(kernel_stacks(), AllOf(SizeIs(201), Each("")));
  EXPECT_TRUE(host_samples_of(trace).empty());
}

TEST_F(Stacks, AreSampledRunningAndBlockedWithoutDisturbance) {
  EXPECT_EQ(run_script("stacks_host.py", "", "nvtx,stacks").out, "0\n1\n");
  EXPECT_THAT(sampled(SpanKind::blocked), Contains(EndsWith(at("sleep", "usleep"))));
  EXPECT_THAT(sampled(SpanKind::running), Contains(EndsWith(at("compute", "sum(range"))));
  Nanos last_end{};
  for (const Span& sample : host_samples_of(trace)) {
    EXPECT_GE(sample.time.start, std::exchange(last_end, sample.time.end));
  }
}

TEST_F(Stacks, AreSaidToBeMissingFromAPythonWithoutTheHook) {
  const Outcome outcome = record(std::string(k_python) + "-I -c pass");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.err, HasSubstr("no process gave stacks"));
  EXPECT_FALSE(trace.captured.has(Activity::stacks));
}

TEST_F(Stacks, HaveNoSecrets) {
  box.write("s.py",
            "exec(compile('import time; time.sleep(0.1)', '/a/hunter2hunter2.py', 'exec'))");
  box.sh(fmt::format(
      "API_TOKEN=hunter2hunter2 perfgate profile --trace stacks -o t.trace -- {}s.py", k_python));
  trace = read_trace(box / "t.trace");
  std::vector<std::string> files;
  for (const Span& sample : host_samples_of(trace)) {
    files.push_back(trace.names[trace.contexts[sample.context].file]);
  }
  EXPECT_THAT(files, AllOf(Contains(HasSubstr("/a/")), Each(Not(HasSubstr("hunter2")))));
}

TEST_F(Stacks, OfPyTorchHaveModulesOperatorsAndTheForwardLineOfBackwardWork) {
  if (!current_variables().contains("PERFGATE_TEST_PYTHON")) {
    GTEST_SKIP() << "set PERFGATE_TEST_PYTHON to a Python that has PyTorch";
  }
  const Outcome outcome = run_script("stacks_modules.py");
  ASSERT_EQ(outcome.code, 0) << outcome;
  const std::vector<std::string> stacks = kernel_stacks();
  ASSERT_THAT(stacks, SizeIs(40));
  const auto forward = [&](int layer) {
    return fmt::format("{} \\[layers.{}\\] .*{} .*<Launch> ", at("forward", "layer(x)"), layer,
                       at("forward", "Launch.apply"));
  };
  const std::string backward = "<LaunchBackward> .*" + at("backward", "# backward");
  EXPECT_THAT(
      std::span(stacks).last(4),
      ElementsAre(ContainsRegex(forward(0) + "forward"), ContainsRegex(forward(1) + "forward"),
                  ContainsRegex(forward(1) + backward), ContainsRegex(forward(0) + backward)));
  EXPECT_THAT(
      sampled(SpanKind::running),
      AllOf(Contains(ContainsRegex(R"(\[layers.1.mlp\] .* <aten::linear>$)")),
            Contains(ContainsRegex(R"(\[layers.1.mlp\] .* <aten::linear> <AddmmBackward0>$)"))));
}

TEST_F(Stacks, OfANativeProgramHaveItsLines) {
  source = read_file(source_file("tests/probes/native_launches.cpp"));
  ASSERT_EQ(record("native_launches").code, 0);
  const std::vector<std::string> stacks = kernel_stacks();
  ASSERT_THAT(stacks, SizeIs(9));
  for (std::size_t index = 0; index < stacks.size(); ++index) {
    EXPECT_THAT(stacks[index],
                ContainsRegex(fmt::format(
                    "{} .*advance.*{} perfgate::test::Gpu::launch.* const:[0-9]+$",
                    at("main", "    advance(gpu)"),
                    at("", std::array{"// first", "// second", "// third"}.at(index % 3)))));
  }
  EXPECT_THAT(trace.names[launcher_of(0).file], EndsWith("/tests/probes/native_launches.cpp"));
}

}  // namespace
}  // namespace perfgate::test
