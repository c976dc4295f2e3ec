#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <map>
#include <string>

#include "framework/importers/chrome/pytorch.hpp"
#include "framework/importers/common/input.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/trace/trace_view.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {
namespace {

using nlohmann::json;

/// The trace's figures under the names that expected.json has for them.
json figures_of(const Trace& trace) {
  json figures = {{"kernel_count", trace.kernels.size()},
                  {"memset_count", trace.memsets.size()},
                  {"top_kernel", nullptr},
                  {"gpu_busy_ns", json::object()},
                  {"gpu_span_ns", json::object()}};
  std::map<NameId, std::pair<int, Nanos>> kernels;
  Nanos total{};
  for (const Kernel& kernel : trace.kernels) {
    ++kernels[kernel.name].first;
    kernels[kernel.name].second += kernel.time.duration();
    total += kernel.time.duration();
  }
  figures["kernel_time_ns"] = total.count();
  figures["distinct_kernels"] = kernels.size();
  Nanos longest{};
  for (const auto& [name, sum] : kernels) {
    if (sum.second > longest) {
      longest = sum.second;
      figures["top_kernel"] = {
          {"name", trace.names[name]}, {"count", sum.first}, {"time_ns", longest.count()}};
    }
  }
  for (const auto& [name, kind] : std::map<std::string, CopyKind>{{"h2d", CopyKind::h2d},
                                                                  {"d2h", CopyKind::d2h},
                                                                  {"d2d", CopyKind::d2d},
                                                                  {"p2p", CopyKind::p2p}}) {
    int count = 0;
    std::uint64_t bytes = 0;
    for (const Copy& copy : trace.copies) {
      count += copy.kind == kind ? 1 : 0;
      bytes += copy.kind == kind ? copy.bytes.value() : 0;
    }
    figures["memcpy"][name] = {{"count", count}, {"bytes", bytes}};
  }
  const TraceView all = select_window(trace, {}).value();
  for (const auto& [device, load] : all.loads()) {
    figures["gpu_busy_ns"][std::to_string(device)] = load.busy.count();
    figures["gpu_span_ns"][std::to_string(device)] = load.span.count();
  }
  return figures;
}

TEST(PyTorchCorpus, EveryTraceGivesItsExpectedFiguresAndNoOtherFileIsClaimed) {
  const auto list = corpus_file("expected.json");
  if (!list) {
    GTEST_SKIP() << "the corpus is absent; set PERFGATE_CORPUS";
  }
  int traces = 0;
  const json files = json::parse(read_file(*list)).at("files");
  for (const auto& [name, expected] : files.items()) {
    SCOPED_TRACE(name);
    const Path path = corpus_file(name).value();
    const bool claimed =
        pytorch_importer().recognises({path, Input(path).read(std::size_t{256} * 1024)});
    ASSERT_EQ(claimed, name.starts_with("kineto/"));
    if (claimed) {
      ++traces;
      const Trace trace = pytorch_importer().read(path);
      EXPECT_TRUE(trace.losses.empty());
      const json figures = figures_of(trace);
      for (const auto& [key, value] : figures.items()) {
        EXPECT_EQ(value, expected.at(key)) << key;
      }
    }
  }
  EXPECT_GT(traces, 0);
}

TEST(PyTorchCorpus, AnOldTraceGivesItsStepsAndWaits) {
  const auto path = corpus_file("kineto/kineto-resnet50-workers0.pt.trace.json.gz");
  if (!path) {
    GTEST_SKIP() << "the corpus is absent; set PERFGATE_CORPUS";
  }
  const Trace trace = pytorch_importer().read(*path);
  const TraceView steps = select_window(trace, parse_window("steps")).value();
  // The last four of the file's six waits.
  EXPECT_EQ(find_metric("data_wait_time")->measure(steps),
            1e3 * (73'418 + 71'425 + 70'844 + 62'633));
}

}  // namespace
}  // namespace perfgate::test
