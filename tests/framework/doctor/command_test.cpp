#include <fmt/format.h>
#include <gmock/gmock.h>

#include "framework/runner/installation.hpp"
#include "tests/support/cli.hpp"

namespace perfgate::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

/// Runs the real perfgate on the stand-ins for CUDA and NVML.
class Doctor : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!built_with_cuda()) {
      GTEST_SKIP() << "built without a CUDA toolkit";
    }
    box.write("gpu0", "");
    // A python3 whose only packages are the sandbox's.
    box.write("bin/python3", "#!/bin/sh\necho \"$PWD/packages\"\n");
    std::filesystem::permissions(box / "bin/python3", std::filesystem::perms::owner_all);
  }

  /// Each remark of the output is on one line, since where it wraps depends on the paths in it.
  Outcome examine(const std::string& mode, const std::string& command = "perfgate doctor") const {
    Outcome outcome = box.sh(fmt::format(
        R"(export LD_LIBRARY_PATH='{0}:{1}' PERFGATE_CUPTI='{0}/libcupti.so.13' PATH="$PWD/bin:$PATH"
           export STAND_IN_FAULT={2}; [ "{2}" != no-toolkit ] || unset PERFGATE_CUPTI; {3})",
        built_file("checks/stand-in-cuda").string(), built_file("checks/stand-in").string(), mode,
        command));
    for (std::size_t at = 0; (at = outcome.out.find("\n ", at)) != std::string::npos;) {
      outcome.out.replace(at, outcome.out.find_first_not_of(' ', at + 1) - at, " ");
    }
    return outcome;
  }

  void install_cupti(std::string_view file) const {
    box.write(file, read_file(built_file("checks/stand-in-cuda/libcupti.so.13")));
  }

  Sandbox box;
};

TEST_F(Doctor, PassesWhenItsWorkIsTracedDespiteWarnings) {
  box.write("gpu1", "mps-client 7");
  box.write("gpu2", "mig");
  const Outcome outcome = examine("");
  EXPECT_EQ(outcome.code, 0) << outcome;
  EXPECT_THAT(outcome.out, AllOf(ContainsRegex("ok +driver +580.1, for CUDA 13.0"),
                                 ContainsRegex("ok +GPU +Stand-in GPU .* one of 3"),
                                 ContainsRegex("warning +GPU 1 [^\n]* MPS"),
                                 ContainsRegex("warning +GPU 2 [^\n]* MIG"),
                                 ContainsRegex("CUPTI +13.0 at .*stand-in-cuda"),
                                 ContainsRegex("ok +probe +traced 2 of 2")));
}

TEST_F(Doctor, FailsWithTheCauseAndOutlivesItsChild) {
  for (const auto& [mode, line] : std::vector<std::pair<std::string, std::string>>{
           {"no-device", "failed +GPU +cuInit failed: CUDA_ERROR_NO_DEVICE"},
           {"crash", "failed +driver +the self-test was ended by signal 9"},
           {"deaf", "failed +probe +traced 0 of 2"},
           {"no-toolkit", "failed +probe +CUPTI could not be loaded"}}) {
    const Outcome outcome = examine(mode);
    EXPECT_EQ(outcome.code, 3) << outcome;
    EXPECT_THAT(outcome.out, AllOf(ContainsRegex(line), HasSubstr("hint: ")));
  }
}

TEST_F(Doctor, GivesUpOnADriverThatHangs) {
  const Outcome outcome = examine("hang", "perfgate doctor --timeout 200ms");
  EXPECT_EQ(outcome.code, 3) << outcome;
  EXPECT_THAT(outcome.out, ContainsRegex("failed +driver +the self-test timed out"));
}

TEST_F(Doctor, PassesOnAWheelsCuptiThatTheProbeFindsAndTheDriverCanUse) {
  install_cupti("packages/nvidia/cu14/lib/libcupti.so.14");
  install_cupti("packages/nvidia/elsewhere/lib/libcupti.so.13");
  EXPECT_EQ(examine("no-toolkit").code, 3);
  install_cupti("packages/nvidia/cuda_cupti/lib/libcupti.so.12");
  const Outcome outcome = examine("no-toolkit");
  EXPECT_EQ(outcome.code, 0) << outcome;
  EXPECT_THAT(outcome.out, AllOf(ContainsRegex("warning +probe +CUPTI could not be loaded"),
                                 ContainsRegex("ok +probe \\(python3\\) +traced 2")));
}

TEST_F(Doctor, FindsADamagedInstallation) {
  const std::string copy = fmt::format("mkdir -p t && cp -r '{}' '{}' t && ",
                                       built_file("bin").string(), built_file("lib").string());
  for (const std::string damage : {"echo > t/lib/perfgate/libperfgate_probe.so", "rm -r t/lib"}) {
    const Outcome outcome = examine("", copy + damage + " && t/bin/perfgate doctor");
    EXPECT_EQ(outcome.code, 3) << outcome;
    EXPECT_THAT(outcome.out, ContainsRegex("failed +probe "));
  }
}

}  // namespace
}  // namespace perfgate::test
