#include "framework/base/text.hpp"

#include <gmock/gmock.h>

#include <string>
#include <tuple>
#include <vector>

namespace perfgate::test {
namespace {

TEST(Glob, MatchesWholeNamesAndTakesBracketsLiterally) {
  const std::vector<std::tuple<const char*, const char*, bool>> cases{{"gemm", "gemm", true},
                                                                      {"gemm", "sgemm", false},
                                                                      {"gemm", "gemm2", false},
                                                                      {"gemm", "GEMM", false},
                                                                      {"*gemm*", "gemm", true},
                                                                      {"*ab", "aaab", true},
                                                                      {"a*b*c", "a/b/b/d", false},
                                                                      {"step ?", "step 7", true},
                                                                      {"step ?", "step ", false},
                                                                      {"f[0]", "f[0]", true},
                                                                      {"f[0]", "f0", false},
                                                                      {"f(int*)", "f(int*)", true},
                                                                      {"*", "", true},
                                                                      {"", "a", false}};
  for (const auto& [pattern, text, matches] : cases) {
    EXPECT_EQ(glob_match(pattern, text), matches) << pattern << " on " << text;
  }
}

TEST(Text, TrimsSplitsAndReplaces) {
  EXPECT_EQ(trim(" \ta b\r\n"), "a b");
  EXPECT_EQ(trim("  "), "");
  EXPECT_THAT(split("a,,b,", ','), testing::ElementsAre("a", "", "b", ""));
  EXPECT_EQ(replace_all("aXa", "a", "aa"), "aaXaa");
}

TEST(Text, MakesASlugOfAModelName) {
  EXPECT_EQ(slug("NVIDIA H100 80GB HBM3"), "nvidia-h100-80gb-hbm3");
  EXPECT_EQ(slug(" Tesla V100-SXM2 (MIG 1g.5gb) "), "tesla-v100-sxm2-mig-1g-5gb");
}

TEST(Text, SuggestsANearWordOrListsAll) {
  const std::vector<std::string_view> choices{"warmup", "window"};
  EXPECT_EQ(suggest("WarmUps", choices), "did you mean 'warmup'?");
  EXPECT_EQ(suggest("iterations", choices), "expected one of: warmup, window");
}

TEST(Text, ReplacesBytesThatAreNotUtf8) {
  EXPECT_EQ(valid_utf8("\u00b5 \u20ac \U0001F600"), "\u00b5 \u20ac \U0001F600");
  EXPECT_EQ(valid_utf8("cut \xE2\x82"), "cut \uFFFD\uFFFD");
  EXPECT_EQ(valid_utf8("overlong \xC0\x80"), "overlong \uFFFD\uFFFD");
  EXPECT_EQ(valid_utf8("surrogate \xED\xA0\x80"), "surrogate \uFFFD\uFFFD\uFFFD");
}

TEST(Text, MakesALogHarmlessToATerminal) {
  EXPECT_EQ(printable("\x1b[1;31mred\x1b[0m\r\n\tbell\a\x1b"), "red\n\tbell  ");
  EXPECT_EQ(printable("\x1b[1m12\x1b(B\x1b[m ms\x1b("), "12 ms (");
}

TEST(Text, CutsBetweenCodePoints) {
  EXPECT_EQ(ellipsize("\u00b5\u00b5\u00b5", 3), "\u00b5\u00b5\u00b5");
  EXPECT_EQ(ellipsize("\u00b5\u00b5\u00b5\u00b5", 3), "\u00b5\u00b5\u2026");
}

TEST(Text, QuotesOnlyTheWordsThatAShellWouldChange) {
  const std::vector<std::string> words{"run", "--n=1", "a b", "", "it's", "$X"};
  EXPECT_EQ(shell_join(words), R"(run --n=1 'a b' '' 'it'\''s' '$X')");
}

}  // namespace
}  // namespace perfgate::test
