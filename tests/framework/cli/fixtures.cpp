#include "tests/framework/cli/fixtures.hpp"

#include "framework/formats/trace_file.hpp"
#include "framework/system/atomic_file.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {

RecordedTest::RecordedTest() {
  box.write("s.toml", recorded("w"));
  record_times("w", {99, 100, 100, 101});
}

Trace RecordedTest::gemm_trace(int microseconds, const std::string& gpu) {
  Trace trace = TraceBuilder{}.kernel("gemm", {}, std::chrono::microseconds(microseconds)).build();
  trace.devices.at(0).name = gpu;
  trace.environment = {.gpu = gpu, .driver = "570.1", .cuda = "13.0"};
  trace.command = "train --batch 64";
  return trace;
}

void RecordedTest::record(const std::string& workload, const std::vector<Trace>& traces) const {
  std::filesystem::remove_all(box / workload);
  for (std::size_t i = 0; i < traces.size(); ++i) {
    AtomicFile file(box / workload / (std::to_string(i + 1) + ".trace"));
    write_trace(file, traces[i]);
  }
}

void RecordedTest::record_times(const std::string& workload,
                                const std::vector<int>& microseconds) const {
  std::vector<Trace> traces;
  traces.reserve(microseconds.size());
  for (const int time : microseconds) {
    traces.push_back(gemm_trace(time));
  }
  record(workload, traces);
}

std::string RecordedTest::recorded(const std::string& workload, const std::string& budget) {
  return "[[workload]]\nname = '" + workload + "'\ntraces = '" + workload +
         "/*.trace'\nbudgets.kernel_time = " + budget + "\n";
}

void LiveTest::SetUp() {
  if (!std::filesystem::exists(built_file("lib/perfgate/libperfgate_probe.so"))) {
    GTEST_SKIP() << "the probe was not built; ci/setup fetches the NVTX3 headers that it needs";
  }
}

void LiveTest::host_suite(const std::string& keys) const {
  box.write("s.toml",
            "[[workload]]\nname = 'w'\nsource = 'host'\nbudgets.peak_rss = { max = '100 GB' }\n" +
                keys + "\n");
}

}  // namespace perfgate::test
