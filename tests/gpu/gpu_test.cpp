#include "tests/gpu/gpu_test.hpp"

#include <cstdlib>
#include <iostream>

#include "framework/formats/trace_file.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/trace/validity.hpp"

namespace perfgate::test {

void GpuTest::SetUp() {
  static const bool has_gpu = box.sh("cuda_workload idle").code == 0;
  if (!has_gpu) {
    ASSERT_EQ(std::getenv("PERFGATE_REQUIRE_GPU"), nullptr) << "CUDA finds no usable GPU";
    GTEST_SKIP() << "CUDA finds no usable GPU";
  }
}

void TorchTest::SetUp() {
  GpuTest::SetUp();
  if (lacks("torch")) {
    GTEST_SKIP() << "PyTorch is not installed";
  }
}

Trace GpuTest::profile(const std::string& command, const std::string& flags) const {
  std::cout << box.sh("perfgate profile -o t.trace " + flags + " -- " + command).err;
  return read_trace(box / "t.trace");
}

int GpuTest::show(const std::string& script) const {
  const Outcome outcome = box.sh(script);
  std::cout << "$ " << script << "\n"
            << outcome.out << "exit code " << outcome.code << "\n"
            << std::flush;
  return outcome.code;
}

bool GpuTest::lacks(const std::string& module) const {
  const std::string finds = "import importlib.util as u; exit(not u.find_spec('" + module + "'))";
  return box.sh("python3 -c \"" + finds + '"').code != 0;
}

std::optional<double> value_of(const Trace& trace, std::string_view metric,
                               std::string_view window) {
  return find_metric(metric)->measure(valid_window(trace, parse_window(window)));
}

}  // namespace perfgate::test
