#include "framework/origins/line_pairs.hpp"

#include <gmock/gmock.h>

#include "framework/origins/modules.hpp"

namespace perfgate::test {
namespace {

using ::testing::ElementsAre;
using Lines = std::vector<SourceLine>;

TEST(LinePairs, FollowALineThatMovedWithinOrOutOfItsFunction) {
  const Lines before{{"a.py", 3, "step", "x = f(x)"},
                     {"a.py", 4, "step", "y = g(x)"},
                     {"a.py", 5, "step", "save(y)"}};
  const Lines after{{"b.py", 1, "step", "save(y)"},
                    {"a.py", 9, "helper", "y = g(x)"},
                    {"a.py", 30, "step", "x = f(x)"}};
  EXPECT_THAT(pair_lines(before, after).baseline, ElementsAre(2, 1, 0));
}

TEST(LinePairs, FollowAnEditedLineButNotAnUnlikeOne) {
  const Lines before{{"a.py", 3, "step", "loss = criterion(model(x), y)"},
                     {"a.py", 4, "step", "scheduler.advance()"}};
  const Lines after{{"a.py", 3, "step", "print(total.item())"},
                    {"a.py", 4, "step", "loss = criterion(model(x.float()), y)"}};
  EXPECT_THAT(pair_lines(before, after).baseline, ElementsAre(1, 3));
}

TEST(LinePairs, LeaveTheChangedOneOfTwoLikeLinesNew) {
  const Lines before{{"a.py", 3, "step", "sync()"}};
  const Lines after{
      {.file = "a.py", .line = 3, .function = "step", .text = "sync()", .in_diff = true},
      {.file = "a.py", .line = 8, .function = "step", .text = "sync()", .in_diff = false}};
  EXPECT_THAT(pair_lines(before, after).baseline, ElementsAre(1));
}

TEST(LinePairs, TakeALibrarysFunctionAsOneWhateverItsVersion) {
  const Lines before{{"torch/a.py", 3, "step", "", true}, {"torch/a.py", 5, "step", "", true}};
  const Lines after{{"torch/a.py", 70, "step", "", true}, {"torch/a.py", 90, "step", "", true}};
  const LineIds ids = pair_lines(before, after);
  EXPECT_THAT(ids.baseline, ElementsAre(0, 0));
  EXPECT_THAT(ids.current, ElementsAre(0, 0));
}

TEST(CommonModule, IsTheInnermostThatHoldsAll) {
  using Names = std::vector<std::string>;
  EXPECT_EQ(common_module(Names{"h.7.mlp.up", "h.7.mlp.down"}), "h.7.mlp");
  EXPECT_EQ(common_module(Names{"h.7.attn", "h.8.attn", "h.10.attn"}), "h.*.attn");
  EXPECT_EQ(common_module(Names{"h.7", "head"}), "");
  EXPECT_EQ(common_module(Names{"0", "2"}), "");
  EXPECT_EQ(common_module(Names{"0.attn", "2.attn"}), "*.attn");
}

}  // namespace
}  // namespace perfgate::test
