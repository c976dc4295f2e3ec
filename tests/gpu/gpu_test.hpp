#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <string_view>

#include "framework/model/trace.hpp"
#include "tests/support/cli.hpp"

namespace perfgate::test {

/// Skips without a GPU, unless PERFGATE_REQUIRE_GPU is set, and then fails.
class GpuTest : public ::testing::Test {
 protected:
  void SetUp() override;

  /// The trace of a shell command, through `perfgate profile`.
  Trace profile(const std::string& command, const std::string& flags = "") const;

  /// Runs `script`, shows it with its output, and returns its exit code.
  int show(const std::string& script) const;

  /// Whether python3 cannot import `module`.
  bool lacks(const std::string& module) const;

  Sandbox box;
};

/// Skips a GpuTest unless python3 has that module.
#define NEEDS(module)                                \
  if (lacks(module)) {                               \
    GTEST_SKIP() << (module) << " is not installed"; \
  }

/// Skips without PyTorch too.
class TorchTest : public GpuTest {
 protected:
  void SetUp() override;
};

/// One metric of a trace's valid window.
std::optional<double> value_of(const Trace& trace, std::string_view metric,
                               std::string_view window = "all");

}  // namespace perfgate::test
