#include "framework/importers/text/local_numbers.hpp"

#include "tests/framework/importers/text/reading.hpp"

namespace perfgate::test {
namespace {

TEST(LocalNumbers, ThoseThatShowTheirMarkNeedNone) {
  for (const char* text : {"1234567.5", "1,234,567.5", "1.234.567,5", "1\u202F234\u202F567,5",
                           "1'234'567.5", "12,34,567.5", "1,2345675e+06"}) {
    EXPECT_EQ(parse_local_number(text, DecimalMark::unknown), 1234567.5) << text;
  }
  EXPECT_EQ(parse_local_number("1.234.567", DecimalMark::unknown), 1234567);
  EXPECT_EQ(parse_local_number("0,125", DecimalMark::unknown), 0.125);
}

TEST(LocalNumbers, OneMarkBeforeThreeDigitsGoesByTheFile) {
  EXPECT_EQ(parse_local_number("1.500", DecimalMark::point), 1.5);
  EXPECT_EQ(parse_local_number("1.500", DecimalMark::comma), 1500);
  EXPECT_EQ(parse_local_number("1,500", DecimalMark::point), 1500);
  EXPECT_EQ(parse_local_number("1,500", DecimalMark::comma), 1.5);
  EXPECT_EQ(parse_local_number("1.500", DecimalMark::none), 1500);
  EXPECT_THAT(error_of([] { parse_local_number("1.500", DecimalMark::unknown); }),
              HasSubstr("'1.500' is ambiguous"));
}

TEST(LocalNumbers, OtherTextIsNone) {
  for (const char* text :
       {"", "n/a", "nan", "inf", "1e60", "127.0.0.1", "1,2,3", "12 ms", ",", "1.2,3.4"}) {
    EXPECT_EQ(parse_local_number(text, DecimalMark::point), std::nullopt) << text;
  }
}

TEST(LocalNumbers, ATextShowsItsMarkOnlyInWholeFields) {
  EXPECT_EQ(decimal_mark_in(R"("8.6","1.491.586","7,59")"), DecimalMark::comma);
  EXPECT_EQ(decimal_mark_in("a;66,7;1.500"), DecimalMark::comma);
  EXPECT_EQ(decimal_mark_in("a;66.7;1,500"), DecimalMark::point);
  EXPECT_EQ(decimal_mark_in("1,20\n\"a\",1,20,\"b\",3,40\n"), DecimalMark::unknown);
}

}  // namespace
}  // namespace perfgate::test
