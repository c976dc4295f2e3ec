#pragma once

#include <string>

#include "framework/formats/trace_file.hpp"
#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {

/// Runs the scripts of tests/python on real frameworks, and skips where those are not installed.
class RealPython : public LiveTest {
 protected:
  static constexpr const char* k_python = R"("${PERFGATE_TEST_PYTHON:-python3}" )";

  explicit RealPython(std::string package) : package_(std::move(package)) {}

  void SetUp() override {
    const Outcome found = box.sh(
        k_python + ("-c 'import importlib.util as u; u.find_spec(\"" + package_) + "\").name'");
    // Whoever names a Python means these tests to run.
    if (current_variables().contains("PERFGATE_TEST_PYTHON")) {
      ASSERT_THAT(found, Exits(0));
    } else if (found.code != 0) {
      GTEST_SKIP() << "python3 has no " << package_ << "; set PERFGATE_TEST_PYTHON to one that has";
    } else {
      LiveTest::SetUp();
    }
  }

  void copy_script(const std::string& script, const std::string& as = "") const {
    box.write(as.empty() ? script : as, read_file(source_file("tests/python/" + script)));
  }

  /// Records a script into `trace`, and gives what it printed.
  std::string profile_script(const std::string& script, const std::string& arguments = "") {
    copy_script(script);
    const Outcome hooked =
        box.sh("perfgate profile -o t.trace -- " + (k_python + script) + " " + arguments);
    EXPECT_THAT(hooked, Exits(0));
    trace = read_trace(box / "t.trace");
    return hooked.out;
  }

  /// Also expects it to print the same under perfgate as alone.
  void run_both_ways(const std::string& script, const std::string& arguments = "") {
    const std::string hooked = profile_script(script, arguments);
    const Outcome alone = box.sh(k_python + script + " " + arguments);
    ASSERT_THAT(alone, Exits(0));
    EXPECT_EQ(hooked, alone.out);
  }

  std::ptrdiff_t count(SpanKind kind) const {
    return std::ranges::count(trace.spans, kind, &Span::kind);
  }

  Trace trace;

 private:
  std::string package_;
};

}  // namespace perfgate::test
