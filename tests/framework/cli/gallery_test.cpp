#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

/// Recordings of examples/regressions from a real GPU, by the name of their rule.
class RecordedGallery : public testing::TestWithParam<std::string> {
 protected:
  nlohmann::json diff(const std::string& before, const std::string& after) const {
    const std::string files = " \"$SOURCE/tests/fixtures/gallery/" + GetParam();
    const Outcome outcome = box.sh("perfgate diff --window nvtx:measure --format json" + files +
                                   before + "\"" + files + after + "\"");
    return nlohmann::json::parse(outcome.out).at("workloads").at(0);
  }

  Sandbox box;
};

TEST_P(RecordedGallery, BadAgainstGoodHasItsFindingFirst) {
  for (const nlohmann::json& workload :
       {diff("-good-*", "-bad-*"), diff("-good-1.trace", "-bad-1.trace")}) {
    ASSERT_FALSE(workload.at("findings").empty());
    EXPECT_EQ(workload.at("findings").at(0).at("rule"), GetParam());
  }
}

TEST_P(RecordedGallery, GoodAgainstGoodHasNone) {
  EXPECT_THAT(diff("-good-[12].trace", "-good-[34].trace").at("findings"), IsEmpty());
  // One run a side cannot tell noise from change, and may be left undecided.
  EXPECT_NE(diff("-good-1.trace", "-good-2.trace").at("outcome"), "regressed");
}

INSTANTIATE_TEST_SUITE_P(Rules, RecordedGallery,
                         testing::Values("added_sync", "allocation_churn", "data_loading_stall",
                                         "extra_copy", "host_slowdown", "kernel_swap", "lost_graph",
                                         "lost_overlap", "memory_growth", "more_launches",
                                         "pageable_copy", "slower_kernel"),
                         [](const auto& rule) { return rule.param; });

}  // namespace
}  // namespace perfgate::test
