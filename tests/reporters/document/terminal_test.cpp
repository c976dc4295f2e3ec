#include "reporters/document/terminal.hpp"

#include <gmock/gmock.h>

namespace perfgate::doc {
namespace {

using namespace std::string_view_literals;

std::string shown(Block block, Colour colour = Colour::off) {
  return to_terminal({std::move(block)}, colour);
}

TEST(TerminalTable, AlignsColumnsByCharactersNotBytes) {
  const Table table{{text_column("name"), figure_column("time")},
                    {{"größe"sv, "5 µs"sv}, {"a"sv, "120 ms"sv}}};
  EXPECT_EQ(shown(Group{.blocks = {table}}),
            "  name     time\n"
            "  größe    5 µs\n"
            "  a      120 ms\n");
}

TEST(TerminalTable, HasNoHeaderWithoutHeadingsAndNoTrailingSpaces) {
  EXPECT_EQ(shown(Table{{{}, {}}, {{"long name"sv, "x "sv}, {"a"sv, {}}}}), "long name  x\na\n");
}

TEST(TerminalTable, LeavesOutColumnsWithoutText) {
  Table table{{text_column("a"), text_column("b"), text_column("c")}};
  EXPECT_EQ(shown(table), "");
  table.rows.push_back({"1"sv, {}, "3"sv});
  EXPECT_EQ(shown(table), "a  c\n1  3\n");
}

TEST(TerminalTable, ColoursTextButNotPadding) {
  const Table table{{{}, {}}, {{Text("ok", Tone::good), "x"sv}, {"plain"sv, Text("", Tone::bad)}}};
  EXPECT_EQ(shown(table, Colour::on), "\x1b[32mok\x1b[0m     x\nplain\n");
}

TEST(TerminalTable, PutsRemarksUnderTheSecondColumnWithoutWideningIt) {
  const Table table{{{.place = Column::Place::below}, {}, {}, {}},
                    {{"a long remark"sv, "a"sv, "b"sv, "c"sv}}};
  EXPECT_EQ(shown(table), "a  b  c\n     a long remark\n");
}

TEST(TerminalTable, MakesCellsOneInertLine) {
  EXPECT_EQ(shown(Table{{{}, {}}, {{"::a\nb\t\x1b[1mc"sv, "##[x\xff"sv}}}),
            "\\::a b c  ## [x\uFFFD\n");
}

TEST(TerminalText, MakesNoCommandWherePhrasesMeet) {
  EXPECT_EQ(shown(Paragraph{":" + code(":a ##") + "[b"}), "\\::a ## [b\n");
}

TEST(TerminalText, BreaksAtSpacesAndKeepsLongWordsWhole) {
  const std::string half(47, 'a');
  const std::string unbreakable(120, 'b');
  EXPECT_EQ(shown(List{{{"two", half + " " + half + " c " + unbreakable + " d"}}}),
            "two  " + half + " " + half + "\n     c\n     " + unbreakable + "\n     d\n");
  EXPECT_EQ(shown(Paragraph{" \n"}), "");
}

TEST(QuotedLines, KeepIndentsAndInnerBlankLines) {
  EXPECT_THAT(quoted_lines("a\r\n\n  b\n\n"), testing::ElementsAre("| a", "|", "|   b"));
  EXPECT_THAT(quoted_lines("\n"), testing::IsEmpty());
}

}  // namespace
}  // namespace perfgate::doc
