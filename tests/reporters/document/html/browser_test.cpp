#include <gtest/gtest.h>

#include "framework/system/atomic_file.hpp"
#include "framework/system/process.hpp"
#include "reporters/pages/report.hpp"
#include "tests/reporters/document/html/pages.hpp"
#include "tests/reporters/reports.hpp"
#include "tests/support/files.hpp"

namespace perfgate {
namespace {

class InBrowser : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* name : {"chromium", "chromium-browser", "google-chrome"}) {
      if (ask_program({name, "--version"}).output) {
        browser_ = name;
        return;
      }
    }
    GTEST_SKIP() << "there is no chromium, chromium-browser or google-chrome in PATH";
  }

  /// Runs a function of scenarios.py on the page of `report`.
  void expect(const std::string& scenario, const Report& report) const {
    const TemporaryFolder folder;
    const Path page = folder.path() / "report.html";
    write_file(page, render_html(report));
    const Path script = test::source_file("tests/reporters/document/html/scenarios.py");
    EXPECT_EQ(wait_for(spawn({"python3", "-B", script, browser_, page, scenario},
                             current_variables(), {})),
              0);
  }

 private:
  std::string browser_;
};

TEST_F(InBrowser, ShowsEveryVerdictInBothThemes) {
  expect("themes", test::example_report());
}

TEST_F(InBrowser, SortsAndSearchesKernels) {
  using Kind = KernelChange::Kind;
  Report report = test::report_showing({});
  report.workloads[0].kernels = {{{Kind::added, "ns::softmax(float*)", "softmax", 0, 2e6, 0, 1},
                                  {Kind::slower, "gemm", "gemm", 900, 1800, 1, 1},
                                  {Kind::faster, "relu", "relu", 5e3, 4e3, 1, 1}}};
  expect("kernels", report);
}

TEST_F(InBrowser, ZoomsATimelineOfAMillionEvents) {
  expect("million",
         test::report_showing(test::whole_illustration_of(test::many_kernels(1'000'000))));
}

TEST_F(InBrowser, ComparesTheStepsStacksAndTimelinesOfBothSides) {
  using namespace std::chrono_literals;
  Report report = test::report_showing(test::illustration_of(test::steps_of({40us, 90us, 40us})));
  WorkloadReport& workload = report.workloads[0];
  workload.baseline_illustration = test::illustration_of(test::steps_of({20us, 20us, 20us}));
  workload.checks = test::many_cases(1000, 2);
  workload.stacks.host = {{{"main.py", 1, "step"}, 0, 60e6, 80e6},
                          {{"a/model.py", 2, "forward"}, 1, 50e6, 40e6},
                          {{"a/old.py", 3, "gone"}, 1, 10e6, 0},
                          {{"a/log.py", 4, "record", "x.item()", false, true}, 1, 0, 40e6},
                          {{"", 0, "aten::item"}, 2, 0, 20e6}};
  expect("sides", report);
}

TEST_F(InBrowser, ShowsNamesAndLogsAsText) {
  const std::string text =
      "'\"></script></template></title></pre><script>acted=1</script><img src=x onerror=acted=1>"
      "<!--&amp;\x1b[31m\xff";
  Report report = test::report_showing(test::illustration_of(test::TraceBuilder()
                                                                 .copy({}, 1, Nanos{0}, Nanos{900})
                                                                 .range(text, Nanos{0}, Nanos{900})
                                                                 .build()));
  report.revision.commit = "<img>'\"";
  WorkloadReport& workload = report.workloads[0];
  workload.name = workload.checks[0].note = text;
  workload.checks[0].budget.scope = {Scope::Kind::kernel, text};
  workload.checks[0].current_samples = {120};
  workload.problem = Problem{text, text, text, text};
  workload.findings = {{text, text, text, {text}, text}, {text, text}};
  workload.kernels = {{{KernelChange::Kind::slower, text, text, 1, 2, 1, 1}}};
  workload.idle = {{IdleCause::data, text, 1, 100}};
  workload.differences = {{text, text, text}};
  workload.notes = {text};
  workload.stacks.gpu = {{{text, 1, text, text}, 0, 1, 2}};
  expect("text", report);
}

}  // namespace
}  // namespace perfgate
