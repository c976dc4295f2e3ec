#include "framework/importers/chrome/jax.hpp"

#include <gmock/gmock.h>

#include "framework/base/text.hpp"
#include "framework/trace/steps.hpp"
#include "tests/framework/importers/chrome/files.hpp"
#include "tests/framework/importers/metrics.hpp"

namespace perfgate::test {
namespace {

using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Pair;

Trace import_jax(const std::string& text) {
  const TemporaryFolder folder;
  write_file(folder.path() / "trace", text);
  EXPECT_TRUE(jax_importer().recognises({folder.path() / "trace", text}));
  return jax_importer().read(folder.path() / "trace");
}

TEST(JaxTrace, StreamsGiveWorkAndDerivedTracksDoNot) {
  const Trace trace = import_jax(seed("jax.json"));
  const auto metrics = metrics_of(trace);
  EXPECT_THAT(metrics, IsSupersetOf({Pair("kernel_time", 400'500), Pair("kernel_count", 2),
                                     Pair("gpu_busy_time", 410'500), Pair("memcpy_count", 1),
                                     Pair("h2d_bytes", 4096), Pair("pageable_bytes", 4096)}));
  // XLA records only some calls.
  EXPECT_FALSE(metrics.contains("sync_count"));
  EXPECT_EQ(trace.kernels.at(0).device, 1);
  EXPECT_EQ(trace.shapes[trace.kernels.at(0).shape],
            (LaunchShape{{8, 4, 1}, {384, 1, 1}, 168, 0, 49152}));
}

TEST(JaxTrace, AnnotationsAreRangesThatOwnWhatWasLaunchedInThem) {
  const Trace trace = import_jax(seed("jax.json"));
  std::vector<std::string> names;
  for (const Span& range : ranges_of(trace)) {
    names.push_back(trace.names[range.name]);
  }
  EXPECT_THAT(names, testing::ElementsAre("train", "upload", "PjitFunction(step)",
                                          "XlaModule:#hlo_module=jit_step#"));
  EXPECT_THAT(metrics_of(trace, {Scope::Kind::range, "upload"}),
              IsSupersetOf({Pair("h2d_bytes", 4096), Pair("kernel_count", 0)}));
  EXPECT_EQ(metrics_of(trace, {Scope::Kind::range, "PjitFunction(*)"}).at("kernel_count"), 2);
  EXPECT_EQ(metrics_of(trace).at("step_time"), 900'000);
}

TEST(JaxTrace, ALaunchWithoutItsKernelIsALossUnlessItWasCaptured) {
  EXPECT_EQ(losses_of(import_jax(seed("jax.json"))), "");
  EXPECT_THAT(
      losses_of(import_jax(replace_all(seed("jax.json"), "command_buffer::update", "other"))),
      HasSubstr("lacks the kernels of 1"));
}

TEST(JaxTrace, OneWithoutAGpuHasNoKernelTimeAndCannotPass) {
  const Trace trace = import_jax(
      R"({"traceEvents":[{"ph":"M","pid":7,"name":"process_name","args":{"name":"/host:CPU"}},
                                    {"ph":"X","pid":7,"tid":1,"ts":1,"dur":2,"name":"train"}]})");
  EXPECT_THAT(losses_of(trace), HasSubstr("no GPU"));
  EXPECT_FALSE(metrics_of(trace).contains("kernel_time"));
}

TEST(JaxTrace, OneThatXlaCutAtItsCapIsALoss) {
  std::string text = seed("jax.json");
  std::string calls;
  const auto events = static_cast<int>(std::ranges::count(split(text, '"'), "X"));
  for (int event = events; event < 1'000'000; ++event) {
    calls += R"({"ph":"X","ts":1,"dur":1,"name":"$"},)";
  }
  EXPECT_THAT(losses_of(import_jax(text.insert(text.rfind("{}"), calls))),
              HasSubstr("at 1,000,000 events"));
}

TEST(JaxTrace, ReadsARecordingOfSixSteps) {
  Trace trace = jax_importer().read(source_file("tests/fixtures/imports/jax.trace.json.gz"));
  EXPECT_EQ(losses_of(trace), "");
  EXPECT_THAT(
      metrics_of(trace),
      IsSupersetOf({Pair("kernel_count", 72), Pair("kernel_time", 426'430), Pair("step_count", 6),
                    Pair("h2d_bytes", 6 * 2 * 1024 * 512 * 4), Pair("d2h_bytes", 6 * 4)}));
  std::erase_if(trace.spans, [](const Span& span) { return span.kind == SpanKind::profiler_step; });
  EXPECT_EQ(find_steps(trace).marker, (StepMarker{StepMarker::Kind::xla, "jit_step"}));
}

}  // namespace
}  // namespace perfgate::test
