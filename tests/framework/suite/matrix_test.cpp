#include <string>
#include <vector>

#include "tests/framework/suite/parsing.hpp"

namespace perfgate::test {
namespace {

std::vector<std::string> names_from(const std::string& name, const std::string& matrix) {
  const Suite suite =
      suite_of("[[workload]]\ncommand = 'a'\nname = '" + name + "'\nmatrix = " + matrix);
  std::vector<std::string> names;
  names.reserve(suite.workloads.size());
  for (const Workload& workload : suite.workloads) {
    names.push_back(workload.name);
  }
  return names;
}

/// Lines that give a matrix `count` axes of ten values.
std::string decimal_axes(int count) {
  std::string lines;
  for (int axis = 0; axis < count; ++axis) {
    lines += "matrix.a" + std::to_string(axis) + " = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\n";
  }
  return lines;
}

TEST(SuiteMatrix, VariesTheLastAxisWrittenFastest) {
  EXPECT_THAT(names_from("w", "{ size = [64, 256], amp = [true, false] }"),
              ElementsAre("w-size=64-amp=true", "w-size=64-amp=false", "w-size=256-amp=true",
                          "w-size=256-amp=false"));
}

TEST(SuiteMatrix, AppendsOnlyTheAxesThatTheNameDoesNotUse) {
  EXPECT_THAT(names_from("w${batch-size}", "{ batch-size = [1, 2], lr = [0.5] }"),
              ElementsAre("w1-lr=0.5", "w2-lr=0.5"));
  EXPECT_THAT(names_from("${a:-${b}}", "{ a = ['x', ''], b = [1] }"), ElementsAre("x-b=1", "1"));
  EXPECT_THAT(names_from("${sort_key}", "{ sort_key = ['id'] }"), ElementsAre("id"));
}

TEST(SuiteMatrix, GivesEachWorkloadItsOwnValues) {
  const Suite suite = suite_of(
      "[defaults]\nmatrix.n = [1, 2]\ncommand = ['app', '${n}']\n"
      "[[workload]]\nname = 'a'\n[[workload]]\nname = 'b'\nmatrix.n = [3]");
  ASSERT_EQ(suite.workloads.size(), 3U);
  EXPECT_EQ(suite.workloads[0].command.shown, "app 1");
  EXPECT_EQ(suite.workloads[1].command.shown, "app 2");
  EXPECT_EQ(suite.workloads[2].command.shown, "app 3");
}

TEST(SuiteMatrix, RefusesMalformedAxes) {
  expect_workload_mistakes({
      {"matrix.n = []", "4:12", "axis 'n' has no values", "at least one"},
      {"matrix.n = 64", "4:12", "must be an array", "[64, 256]"},
      {"matrix.n = [1, '1']", "4:16", "lists '1' twice", "remove"},
      {"matrix.n = [{}]", "4:13", "holds a table", "[64, 256]"},
      {"matrix.'a b' = [1]", "4:8", "cannot name a matrix axis", "letters"},
  });
}

TEST(SuiteMatrix, RefusesCombinationsThatShareAName) {
  EXPECT_THAT(error_of([] { names_from("${a}${b}", "{ a = [1, 11], b = [1, 11] }"); }),
              is_mistake("1:1", "duplicate workload name '111'", "separator"));
}

TEST(SuiteMatrix, IsCappedForTheWholeSuiteBeforeItIsExpanded) {
  EXPECT_EQ(suite_of(workload_with(decimal_axes(4))).workloads.size(), 10'000U);
  expect_workload_mistakes({
      {decimal_axes(4) + workload_with(""), "8:1", "beyond 10000 workloads", "split"},
      // Ten to the 64th is zero in 64 bits.
      {decimal_axes(64), "1:1", "beyond 10000 workloads", "split"},
  });
}

}  // namespace
}  // namespace perfgate::test
