#include "probes/stacks/line_table.hpp"

#include <gmock/gmock.h>

#include <vector>

namespace perfgate::probe {
namespace {

using namespace std::string_view_literals;
using ::testing::ElementsAre;

std::vector<std::int64_t> lines_of(std::string_view table, std::uint64_t minor) {
  std::vector<std::int64_t> lines;
  for (std::int64_t offset = 0; offset < 10; offset += 2) {
    lines.push_back(lines_below_first(table, offset, minor));
  }
  return lines;
}

TEST(LineTable, OfPython39JumpsFarAndBack) {
  EXPECT_THAT(lines_of("\x00\x01\x04\x7F\x00\x49\x04\xFE"sv, 9), ElementsAre(1, 1, 201, 201, 199));
}

TEST(LineTable, OfPython310KeepsTheLineWhereThereIsNone) {
  EXPECT_THAT(lines_of("\x04\x01\x00\x7F\x02\x49\x02\x80\x02\xFE"sv, 10),
              ElementsAre(1, 1, 201, 201, 199));
}

TEST(LineTable, OfPython311HasEntriesOfSeveralForms) {
  EXPECT_THAT(lines_of("\xD9\x00\x04\xF0\x50\x06\x00\x01\x02\xF8\xE8\x05"sv, 11),
              ElementsAre(1, 1, 201, 201, 199));
}

TEST(LineTable, EndsWithinOneThatIsCutShort) {
  EXPECT_EQ(lines_below_first("\xF0"sv, 100, 12), 0);
  EXPECT_EQ(lines_below_first("\x02"sv, 100, 8), 0);
}

}  // namespace
}  // namespace perfgate::probe
