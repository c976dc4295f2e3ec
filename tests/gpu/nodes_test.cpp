#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/gpu/gpu_test.hpp"

namespace perfgate::test {
namespace {

class GpuNodes : public TorchTest {
 protected:
  /// The counts of one traced run.
  std::map<std::string, double> counts(std::string_view how) const {
    std::string suite = fmt::format(R"([[workload]]
name = "ddp"
command = "sh $SOURCE/tests/gpu/programs/two_nodes.sh python3 {}"
window = "steps:skip=3"
runs = 1
locate = false
)",
                                    how);
    std::map<std::string, double> counts{{"kernel_count", 0},
                                         {"memcpy_bytes", 0},
                                         {"memcpy_count", 0},
                                         {"step_count", 0},
                                         {"sync_count", 0}};
    for (const auto& [metric, count] : counts) {
      suite +=
          fmt::format("budgets.{}.min = {}\n", metric, metric == "memcpy_bytes" ? "'1 B'" : "1");
    }
    box.write("s.toml", suite);
    EXPECT_EQ(show("perfgate run s.toml"), 0);
    for (auto& [metric, count] : counts) {
      count = box.check(metric).at("current");
    }
    return counts;
  }
};

TEST_F(GpuNodes, TwoPartsGiveTheCountsOfALocalRunAndNameTheStraggler) {
  const auto joined = counts("parts");
  const nlohmann::json ranks = box.workload()["ranks"];
  ASSERT_EQ(ranks.size(), 2U);
  for (const int rank : {0, 1}) {
    EXPECT_EQ(ranks[rank]["host"], fmt::format("node{}", rank));
    EXPECT_EQ(ranks[rank]["slowest"], rank == 1);
  }
  EXPECT_THAT(ranks[1].dump(), testing::HasSubstr("waiting for data"));
  // Neither part may take the other for a stranger on the GPU.
  EXPECT_EQ(box.json("perfgate-out/runs.json")["workloads"][0]["discards"].size(), 0U);
  EXPECT_EQ(counts(""), joined);
}

}  // namespace
}  // namespace perfgate::test
