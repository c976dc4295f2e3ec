#include "framework/formats/report_json.hpp"

#include <gmock/gmock.h>

#include <limits>

#include "framework/base/text.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/example_report.hpp"

namespace perfgate::test {
namespace {

std::string error_after(std::string_view from, std::string_view to) {
  const std::string text = replace_all(format_report(example_report()), from, to);
  return error_of([&] { parse_report(text, "report.json"); });
}

TEST(ReportJson, ReadsBackEveryField) {
  Report report = example_report();
  report.strict = true;
  report.baselines_from = "main";
  WorkloadReport& workload = report.workloads[1];
  workload.suite_file = "suites/train.toml";
  workload.light_runs = 2;
  workload.probe_overhead = 0.031;
  workload.baseline->paired = true;
  workload.findings.push_back({"rule", "Slow. Very.", "Slow.", {"Very."}, "Go.", 0.5, true, {"b"}});
  Check& check = workload.checks[0];
  check.kind = RunKind::light;
  check.deciding_runs = 9;
  check.deciding_limit = Allowance{0.07};
  check.budget.min = 3;
  check.budget.max_decrease = Allowance{5, false};
  EXPECT_EQ(parse_report(format_report(report), "report.json"), report);
}

TEST(ReportJson, ReadsBackAChangeFromZero) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for (const double current : {4.0, -4.0}) {
    const Report report = report_with({workload_with(
        "w", {{.baseline = 0,
               .current = current,
               .change = Change{current * infinity, true, Bounds{-infinity, infinity}}}})});
    EXPECT_EQ(parse_report(format_report(report), "report.json"), report);
  }
}

TEST(ReportJson, SaysWhatIsDamaged) {
  using testing::HasSubstr;
  EXPECT_THAT(error_after("\"strict\"", "\"other\""),
              HasSubstr("report.json: this report is damaged: 'strict' is missing | use the"));
  EXPECT_THAT(error_after("\"improved\"", "\"great\""),
              HasSubstr("'workloads[4].outcome' is not a known name"));
  EXPECT_THAT(error_after("range:forward", "forward"), HasSubstr("scope' is not a scope"));
  EXPECT_THAT(error_after("12345678000", "1e300"), HasSubstr("elapsed_ns' is not a duration"));
  EXPECT_THAT(error_after("\"headline\": \"", "\"headline\": \"x"), HasSubstr("start of its"));
  EXPECT_THAT(error_of([] { parse_report("{\"schema\": 1,", "r"); }), HasSubstr("cut short"));
}

TEST(ReportJson, PassesOverUnknownFieldsAndDoesWithoutLateOnes) {
  const std::string text = format_report(example_report());
  const std::string with_more = replace_all(text, "{\n", R"({"later": [{"a": 1}],)");
  EXPECT_EQ(parse_report(with_more, "report.json"), example_report());
  EXPECT_EQ(parse_report(replace_all(text, R"("ranks": [],)", ""), "report.json"),
            example_report());
}

TEST(ReportJson, RefusesANewerFormat) {
  EXPECT_THROW(parse_report(R"({"schema": 2})", "report.json"), NewerFormat);
}

}  // namespace
}  // namespace perfgate::test
