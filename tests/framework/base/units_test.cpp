#include "framework/base/units.hpp"

#include <gmock/gmock.h>

#include <tuple>
#include <utility>
#include <vector>

#include "tests/support/errors.hpp"

namespace perfgate::test {
namespace {

TEST(Quantity, ReadsWhatPeopleWrite) {
  using enum Quantity::Kind;
  const std::vector<std::tuple<const char*, Quantity::Kind, double>> cases{
      {"5 %", percent, 0.05},
      {"+5%", percent, 0.05},
      {"10pp", points, 0.1},
      {"120mb", size, 120e6},
      {"1.5 GiB", size, 1'610'612'736},
      {"1.005 kB", size, 1005},
      {"3\u00a0KiB", size, 3072},
      {"2\u00b5s", time, 2000},
      {"2\u03bcs", time, 2000},
      {" .5 MS ", time, 500'000},
      {"5min", time, 300e9},
      {"1e3 ns", time, 1000},
      {"9 mJ", energy, 0.009},
      {"250 J", energy, 250},
      {"1.5kj", energy, 1500},
      {"2 Wh", energy, 7200},
      {"0.5 kWh", energy, 1.8e6},
      {"1_000", plain, 1000},
      {"0", plain, 0}};
  for (const auto& [text, kind, value] : cases) {
    EXPECT_EQ(parse_quantity(text).kind, kind) << text;
    EXPECT_EQ(parse_quantity(text).value, value) << text;
  }
}

TEST(Quantity, RefusesWhatCouldBeMisread) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"", "'' does not start with a number"},
      {"nan", "'nan' does not start with a number"},
      {"inf ms", "'inf ms' does not start with a number"},
      {"-5%", "'-5%' is negative"},
      {"1,500", "the comma in '1,500' is ambiguous"},
      {"5 parsecs", "unknown unit 'parsecs' in '5 parsecs' | units are ns"},
      {"2 MJ", "'2 MJ' could mean megajoules or millijoules"},
      {"1min 30s", "unknown unit 'min 30s'"},
      {"1e308 GB", "'1e308 GB' is too large"}};
  for (const auto& row : cases) {
    EXPECT_THAT(error_of([&] { parse_quantity(row.first); }), testing::StartsWith(row.second));
  }
}

TEST(Formatting, GivesThreeDigitsAndExactCounts) {
  using enum Unit;
  const std::vector<std::tuple<double, Unit, const char*>> cases{
      {0, nanoseconds, "0 ns"},
      {999, nanoseconds, "999 ns"},
      {999.6, nanoseconds, "1.00 \u00b5s"},
      {1.2e6, nanoseconds, "1.20 ms"},
      {99.96e6, nanoseconds, "100 ms"},
      {7.2e12, nanoseconds, "7200 s"},
      {134'217'728, bytes, "134 MB"},
      {12'340, bytes, "12.3 kB"},
      {0.25, joules, "250 mJ"},
      {41.26, joules, "41.3 J"},
      {7200, joules, "7.20 kJ"},
      {999, count, "999"},
      {1'234'567, count, "1,234,567"},
      {1000.5, count, "1,000.5"},
      {0.412, fraction, "41.2%"},
      {0, fraction, "0%"},
      {3.14159, number, "3.142"},
      {9999.7, number, "10,000"},
      {-74'790.4, number, "-74,790"},
      {1e20, number, "1e+20"}};
  for (const auto& [value, unit, text] : cases) {
    EXPECT_EQ(format_value(value, unit), text);
  }
}

TEST(Formatting, SignsChangesAndNeverRoundsThemToZero) {
  EXPECT_EQ(format_difference(1.2e6, Unit::nanoseconds), "+1.20 ms");
  EXPECT_EQ(format_difference(-123'456, Unit::count), "-123,456");
  EXPECT_EQ(format_difference(-0.03, Unit::fraction), "-3.0pp");
  EXPECT_EQ(format_relative(0.117), "+11.7%");
  EXPECT_EQ(format_relative(0.00002), "+0.002%");
  EXPECT_EQ(format_relative(0), "0%");
  EXPECT_EQ(format_relative(1e308), "+inf%");
}

}  // namespace
}  // namespace perfgate::test
