#include "framework/base/unicode.hpp"

#include <gtest/gtest.h>

#include "framework/base/text.hpp"
#include "framework/base/workflow_commands.hpp"

namespace perfgate {
namespace {

TEST(Unicode, CodePointsAndUtf8AreInverses) {
  for (const char32_t point : {0x24U, 0x7FU, 0x80U, 0x7FFU, 0x800U, 0xFFFFU, 0x10000U, 0x10FFFFU}) {
    const std::string bytes = to_utf8(point);
    EXPECT_EQ(sequence_length(bytes), bytes.size());
    EXPECT_TRUE(code_point(bytes) == point);
  }
  EXPECT_EQ(to_utf8(0x20AC), "\u20ac");
}

TEST(FormatControls, AreSpelledOutForPeople) {
  EXPECT_EQ(printable("a" + to_utf8(0x202E) + "b" + to_utf8(0x2066)), R"(a\u202eb\u2066)");
  EXPECT_EQ(printable("a\u200b\u200d\ufeff\u00ad\u2028\U000e0041"),
            R"(a\u200b\u200d\ufeff\u00ad\u2028\U000e0041)");
}

TEST(FormatControls, ThatJoinLettersStay) {
  for (const char* text : {"\U0001f469\u200d\U0001f4bb", "\u0645\u06cc\u200c\u0631\u0648\u062f"}) {
    EXPECT_EQ(printable(text), text);
  }
}

TEST(FormatControls, AreEscapedInLiteralsAsTheirSyntaxAsks) {
  const std::string literal = "\"\u00e9" + to_utf8(0x202E) + "\U000e0041\"";
  EXPECT_EQ(inert_literal(literal), "\"\u00e9\\u202e\\udb40\\udc41\"");
  EXPECT_EQ(inert_literal(literal, LiteralSyntax::toml), "\"\u00e9\\u202e\\U000e0041\"");
}

}  // namespace
}  // namespace perfgate
