#include "framework/runner/gpu/visible_gpus.hpp"

#include <gtest/gtest.h>

namespace perfgate::test {
namespace {

/// The indices of the visible ones among three GPUs, run together.
std::string visible_with(const Variables& variables, const std::string& last_model = "A") {
  std::string indices;
  for (const Device& gpu : visible_gpus(
           {{0, "A", "GPU-aa11"}, {1, "A", "GPU-aa22"}, {2, last_model, "GPU-bb33"}}, variables)) {
    indices += std::to_string(gpu.id);
  }
  return indices;
}

TEST(VisibleGpus, FollowIndicesAndUuidPrefixes) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"", ""},     {"-1", ""},      {"1", "1"},     {"2, 0", "20"},
      {"1,1", "1"}, {"0,-1,2", "0"}, {"GPU-b", "2"}, {"GPU-aa22,0", "10"}};
  for (const auto& [setting, expected] : cases) {
    EXPECT_EQ(visible_with({{"CUDA_VISIBLE_DEVICES", setting}}), expected) << setting;
  }
}

TEST(VisibleGpus, AreAllIfTheSettingIsAbsentOrUnclear) {
  EXPECT_EQ(visible_with({}), "012");
  for (const char* setting : {"3", "0,x", "1x", "GPU-aa", "GPU-cc", "MIG-aa11", "0,,1"}) {
    EXPECT_EQ(visible_with({{"CUDA_VISIBLE_DEVICES", setting}}), "012") << setting;
  }
}

TEST(VisibleGpus, TrustIndicesAmongMixedModelsOnlyInBusOrder) {
  EXPECT_EQ(visible_with({{"CUDA_VISIBLE_DEVICES", "0"}}, "B"), "012");
  EXPECT_EQ(visible_with({{"CUDA_VISIBLE_DEVICES", "0"}, {"CUDA_DEVICE_ORDER", "PCI_BUS_ID"}}, "B"),
            "0");
}

}  // namespace
}  // namespace perfgate::test
