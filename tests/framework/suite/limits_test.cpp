#include <fmt/format.h>

#include <string>

#include "tests/framework/suite/parsing.hpp"

namespace perfgate::test {
namespace {

std::string times(int count, std::string_view text) {
  std::string result;
  for (int i = 0; i < count; ++i) {
    result += text;
  }
  return result;
}

/// A matrix of 10,000 combinations.
std::string largest_matrix() {
  const std::string digits = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
  return fmt::format("matrix = {{ a = {0}, b = {0}, c = {0}, d = {0} }}\n", digits);
}

TEST(SuiteLimits, RefuseNestingThatWouldOverflowTheStack) {
  expect_mistakes(
      "", {
              {times(400'000, "a.") + "a = 1", "1:64", "32 deep", "quotes"},
              {times(200'000, "'='.") + "a = 1", "1:128", "32 deep", "quotes"},
              {times(100'000, R"("\",".)") + "a = 1", "1:192", "32 deep", "quotes"},
              {"a = '''it's'''' # '\nb = " + times(100'000, "["), "2:37", "32 deep", "bracket"},
          });
  const std::string deepest = times(32, times(31, "a.") + "a = {") + times(32, "}");
  EXPECT_THAT(mistake_in(deepest), is_mistake("1:1", "unknown key 'a'", "workload"));
}

TEST(SuiteLimits, DoNotCountWhatIsInStringsAndComments) {
  const std::string text = times(2000, ".[{");
  for (const std::string quote : {"'", "\"", "'''", R"(""")"}) {
    const Workload workload =
        first_workload(workload_with(fmt::format("env.A = {0}{1}{0} # {1}", quote, text)));
    EXPECT_EQ(workload.env.at("A").value, text);
  }
}

TEST(SuiteLimits, RefuseWhatMultipliesBeyondTheirSize) {
  const std::string long_setup = "setup = [" + times(20'000, "'',") + "]\n";
  std::string overriding = "[defaults]\n" + long_setup;
  for (int i = 0; i < 200; ++i) {
    overriding += fmt::format("[[workload]]\nname = 'w{}'\ncommand = 'a'\nsetup = 'b'\n", i);
  }
  const std::string variables =
      fmt::format("setup = '{}'\nenv.A = '{}'", times(50'000, "${A}"), times(100'000, "x"));
  expect_mistakes("", {
                          {workload_with(long_setup + largest_matrix()), "1:1", "64 MiB", "split"},
                          {overriding, "419:1", "64 MiB", "split"},
                          {workload_with(variables), "4:9", "128 KiB", "script"},
                      });
}

TEST(SuiteLimits, CountEachUseOfAVariable) {
  const std::string in_one_workload =
      fmt::format("setup = [{}]\nenv.A = '{}'", times(50'000, "\n'${A}',"), times(100'000, "x"));
  const std::string in_each_combination = fmt::format(
      "setup = '{}'\nenv.A = '{}'\n{}", times(20, "${A}"), times(6000, "x"), largest_matrix());
  // It has no value, but reports show each name.
  const std::string only_shown =
      fmt::format("setup = '{}'\nenv.A = '{}'", times(50'000, "${A}"), times(10'000, "${TOKEN:-}"));
  expect_mistakes("", {
                          {workload_with(in_one_workload), "657:1", "64 MiB", "script"},
                          {workload_with(in_each_combination), "4:9", "64 MiB", "script"},
                          {workload_with(only_shown), "4:9", "64 MiB", "script"},
                      });
}

TEST(SuiteLimits, LeaveRoomForTheMostWorkloadsWithLongCommands) {
  const std::string setup = "setup = [" + times(50, "'--some-flag=${a}',") + "]\n";
  EXPECT_EQ(suite_of(workload_with(setup + largest_matrix())).workloads.size(), 10'000);
}

TEST(SuiteLimits, RefuseLongVariableNamesAndPatternsThatExplode) {
  expect_mistakes("[[workload]]\nname = 'w'\n",
                  {
                      {"command = '${" + times(201, "A") + "}'", "3:11", "200 bytes", "${NAME}"},
                      {"traces = '" + times(40, "{a,b}") + "'", "3:10", "10000 altern", "*"},
                      {"traces = '" + times(4097, "{") + "'", "3:10", "4096 bytes", "one folder"},
                  });
  const std::string most = times(4, "{0,1,2,3,4,{5,6},7,8,9}") + R"(\{a,b})";
  EXPECT_EQ(first_workload("[[workload]]\nname = 'w'\ntraces = '" + most + "'").traces, most);
}

}  // namespace
}  // namespace perfgate::test
