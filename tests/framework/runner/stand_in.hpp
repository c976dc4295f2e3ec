#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tests/support/cli.hpp"

namespace perfgate::test {

/// Runs the real perfgate on the GPUs of stand_in_nvml.cpp: at first one, which is at rest.
class StandInTest : public ::testing::Test {
 protected:
  StandInTest();

  /// Writes a suite whose one run is `script`, and then writes results that name the GPU's model.
  /// `set_gpu N SETTINGS...` in the script replaces a GPU's state.
  void file_suite(const std::string& script, const std::string& keys = "",
                  const std::string& name = "s") const;

  /// Runs `script` where perfgate finds the stand-in, and keeps its locks in the sandbox.
  Outcome sh(const std::string& script) const;
  Outcome gate() const { return sh("perfgate run s.toml"); }

  Sandbox box;
};

}  // namespace perfgate::test
