#include "framework/origins/origin_diff.hpp"

#include <gmock/gmock.h>

#include "framework/origins/costs.hpp"

namespace perfgate::test {
namespace {

/// Gives `origins` a line that the diff touches, and that launches work of that length.
void spend(Origins& origins, const char* function, const char* text, double time) {
  const auto id = static_cast<std::uint32_t>(origins.lines.size());
  origins.lines.push_back({.file = "m.py", .function = function, .text = text, .in_diff = true});
  origins.stacks.push_back({.lines = {id}, .costs = {{costs::k_gpu_time, time}}});
}

/// By each line's text.
std::map<std::string, double> added_between(const Origins& before, const Origins& after) {
  std::map<std::string, double> added;
  const OriginDiff diff(before, after, OriginDiff::Basis::whole_window);
  for (const LinePair& line : diff.lines) {
    added[after.lines[line.paths.front().stacks.front()->lines.back()].text] =
        cost_of(line.after, costs::k_gpu_time) - cost_of(line.before, costs::k_gpu_time);
  }
  return added;
}

TEST(OriginDiff, ChargesNothingForSplittingALineThoughAnotherFunctionGainsOne) {
  Origins before;
  spend(before, "forward", "return self.mlp(self.emb(x).mean(1))", 100);
  Origins after;
  spend(after, "forward", "pooled = self.emb(x).mean(1)", 40);
  spend(after, "forward", "return head(pooled)", 60);
  spend(after, "encode", "words.sort()", 900);
  const std::map<std::string, double> added = added_between(before, after);
  EXPECT_EQ(added.at("return head(pooled)"), 0);
  EXPECT_EQ(added.at("words.sort()"), 900);
}

TEST(OriginDiff, ChargesARewrittenLineOnlyWhatItAdds) {
  Origins before;
  spend(before, "forward", "y = a @ b", 100);
  Origins after;
  spend(after, "product", "return torch.einsum(spec, left, right)", 130);
  EXPECT_THAT(added_between(before, after), testing::ElementsAre(testing::Pair(testing::_, 30)));
}

}  // namespace
}  // namespace perfgate::test
