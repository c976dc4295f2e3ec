#include "reporters/document/markdown.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "reporters/document/markdown_text.hpp"

namespace perfgate::doc {
namespace {

TEST(MarkdownCode, OutlastsTheBackticksInside) {
  EXPECT_EQ(markdown_text(code("a`b")), "``a`b``");
  EXPECT_EQ(markdown_text(code("``a")), "``` ``a ```");
  EXPECT_EQ(to_markdown({Log{"```\n/close"}}), "````text\n| ```\n| /close\n````\n");
}

TEST(MarkdownCode, DoesNotRunIntoTheNext) {
  EXPECT_EQ(markdown_text("@a" + code("@b")), "`@a` `@b`");
}

TEST(MarkdownCode, DoesNotSplitATableRow) {
  EXPECT_EQ(markdown_text(code("a|b\nc"), Within::table), "`a\\|b c`");
}

TEST(MarkdownCode, EscapesHtmlInASummary) {
  EXPECT_EQ(markdown_text(code("</code>&") + " by @a", Within::summary),
            "<code>&lt;/code&gt;&amp;</code> by <code>@a</code>");
}

TEST(MarkdownProse, LeavesOrdinaryWordsAlone) {
  const std::string text = "Note: kernel_time rose 5% (12 µs) in train/mnist; try --full.";
  EXPECT_EQ(markdown_text(text), text);
}

TEST(MarkdownProse, TurnsWordsThatCouldActIntoCode) {
  for (const std::string word : {"@name", "#12", "GH-12", "!12", "%12", "<script>", "*a*", "_a_",
                                 "~a~", "$a$", "[a](b)", "&amp", "a\\", "http://a.b", "www.a.b"}) {
    EXPECT_EQ(markdown_text("see " + word + "."), "see `" + word + "`.");
  }
  EXPECT_EQ(markdown_text(":tada:"), "`:tada`:");
}

TEST(MarkdownProse, StartsNoCommandOrList) {
  for (const std::string text : {"/close", "- a", "+ a", ":: a", "==="}) {
    EXPECT_EQ(to_markdown({Paragraph{" " + text}, List{{{"", text}}}}),
              fmt::format("\\{0}\n\n- \\{0}\n", text));
  }
}

TEST(MarkdownLink, IsOnlyToTheWebAndEndsWhereItShould) {
  EXPECT_EQ(markdown_text(link("https://a.example/b c>")), "<https://a.example/b%20c%3E>");
  EXPECT_EQ(markdown_text(link("https://a.example/(b)", "x](y")),
            "[`x](y`](https://a.example/%28b%29)");
  EXPECT_EQ(markdown_text(link("javascript:x()")), "`javascript:x()`");
}

TEST(MarkdownBlocks, ThatHaveNothingToShowAreLeftOut) {
  EXPECT_EQ(to_markdown({Group{"title", {Table{{text_column("a")}}, List{{{"hint", ""}}}, Log{}}}}),
            "");
}

TEST(MarkdownBlocks, LoseTheirLeastImportantRowsFirst) {
  const auto list_of = [](char letter) { return List{{8, {"", std::string(50, letter)}}}; };
  const Blocks blocks{Group{"minor", {{list_of('a'), Importance::detail}}, Group::Kind::fold},
                      {list_of('b'), Importance::cause},
                      Paragraph{"always"}};
  const std::string text = to_markdown(blocks, 500);
  EXPECT_LE(text.size(), 500U);
  EXPECT_THAT(text, testing::AllOf(testing::StartsWith("- bbb"), testing::HasSubstr("always"),
                                   testing::HasSubstr("limit: 9 rows")));
  EXPECT_THAT(to_markdown(blocks, 0), testing::StartsWith("always\n"));
}

}  // namespace
}  // namespace perfgate::doc
