#include <gmock/gmock.h>

#include "tests/gpu/gpu_test.hpp"

namespace perfgate::test {
namespace {

using ::testing::HasSubstr;
using GpuFeatures = GpuTest;

constexpr double k_mib = 1 << 20;

TEST_F(GpuFeatures, AKernelThatLaunchesFromTheDeviceMakesARunInvalid) {
  EXPECT_THAT(profile("device_launches launch_by_pointer").losses.at(0).cause,
              HasSubstr("dynamic parallelism"));
  EXPECT_THAT(profile("device_launches launch_graph").losses.at(0).cause,
              HasSubstr("graphs from the device"));
  EXPECT_EQ(value_of(profile("device_launches plain"), "kernel_count"), 1);
}

TEST_F(GpuFeatures, DependentLaunchesAreNotChargedForTheirWaits) {
  const Trace trace = profile("feature_workload dependent-launches");
  EXPECT_LE(value_of(trace, "kernel_time"), value_of(trace, "gpu_busy_time"));
  EXPECT_GE(value_of(trace, "kernel_time"), 19.9e6);
}

TEST_F(GpuFeatures, ALoopInAGraphBelongsToTheRangeThatLaunchedIt) {
  EXPECT_EQ(value_of(profile("feature_workload loop-graph"), "kernel_count", "nvtx:loop"), 10);
}

TEST_F(GpuFeatures, ALastGraphMayRunNothing) {
  EXPECT_EQ(value_of(profile("feature_workload empty-graph"), "kernel_count"), 1);
  EXPECT_EQ(value_of(profile("feature_workload disabled-graph"), "kernel_count"), 1);
}

TEST_F(GpuFeatures, ManagedMemoryCountsInItsDirection) {
  const Trace trace = profile("feature_workload managed");
  EXPECT_EQ(value_of(trace, "h2d_bytes"), 16 * k_mib);
  EXPECT_EQ(value_of(trace, "d2h_bytes"), 16 * k_mib);
}

TEST_F(GpuFeatures, PeakMemoryIsWhatTheDeviceHolds) {
  const Trace trace = profile("feature_workload memory-in-turns");
  EXPECT_EQ(value_of(trace, "peak_gpu_memory"), 64 * k_mib);
  EXPECT_EQ(value_of(trace, "peak_gpu_memory", "nvtx:variable"), 64 * k_mib);
}

TEST_F(GpuFeatures, ABatchCountsAsItsCopies) {
  EXPECT_EQ(value_of(profile("feature_workload batch"), "memcpy_count"), 8);
}

}  // namespace
}  // namespace perfgate::test
