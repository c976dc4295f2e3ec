#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "framework/model/trace.hpp"
#include "tests/support/cli.hpp"

namespace perfgate::test {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

MATCHER_P(Exits, code, "exits with " + std::to_string(code)) {  // NOLINT(readability-*)
  return arg.code == code;
}

/// Gates on recorded traces, so that no verdict depends on a clock. `s.toml` allows the workload
/// `w` 5% more kernel time, and its recordings start at about 100 µs.
class RecordedTest : public ::testing::Test {
 protected:
  static constexpr const char* k_baseline = "baselines/s/example-gpu/w.json";

  RecordedTest();

  /// A trace of one kernel, `gemm`, that took `microseconds`.
  static Trace gemm_trace(int microseconds, const std::string& gpu = "Example GPU");

  /// Replaces the recordings of `workload`: with these traces, or one for each kernel time.
  void record(const std::string& workload, const std::vector<Trace>& traces) const;
  void record_times(const std::string& workload, const std::vector<int>& microseconds) const;

  /// A `[[workload]]` that reads the recordings of that name.
  static std::string recorded(const std::string& workload,
                              const std::string& budget = "{ max_increase = '5%' }");

  Sandbox box;
};

/// Runs real processes, and so skips where the probe was not built.
class LiveTest : public RecordedTest {
 protected:
  void SetUp() override;

  /// Makes `s.toml` one host workload, `w`, with these keys and a budget that it cannot miss.
  void host_suite(const std::string& keys) const;
};

}  // namespace perfgate::test
