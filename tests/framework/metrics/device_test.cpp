#include <gtest/gtest.h>

#include "tests/support/measuring.hpp"

namespace perfgate::test {
namespace {

/// A light trace with samples every 100 ms from 0 to 4 s. Device 0 is 20% busy at 100 W until 2 s,
/// and then 100% busy at 300 W. Device 1 is idle at 50 W.
Trace sampled(const std::vector<Interval>& window, int devices = 1) {
  TraceBuilder builder;
  builder.captured({Activity::ranges, Activity::device_samples});
  for (const Interval& part : window) {
    builder.range("w", part.start, part.end);
  }
  Trace trace = builder.build();
  if (devices == 2) {
    trace.devices.push_back({.id = 1});
  }
  std::uint64_t millijoules = 9'000'000'000;
  for (int tick = 0; tick <= 40; ++tick) {
    millijoules += tick <= 20 ? 10'000 : 30'000;
    trace.device_samples.push_back({.time = tick * 100ms,
                                    .utilization_percent = tick <= 20 ? 20 : 100,
                                    .millijoules = millijoules});
    if (devices == 2) {
      trace.device_samples.push_back({.time = tick * 100ms,
                                      .device = 1,
                                      .utilization_percent = 0,
                                      .millijoules = tick * 5'000});
    }
  }
  return trace;
}

std::optional<double> in_window(const Trace& trace, std::string_view metric) {
  return find_metric(metric)->measure(select_window(trace, parse_window("nvtx:w")).value());
}

void expect_readings(const Trace& trace, double utilization, double joules) {
  EXPECT_NEAR(in_window(trace, "gpu_utilization").value(), utilization, 1e-9);
  EXPECT_NEAR(in_window(trace, "gpu_energy").value(), joules, 1e-9);
}

void expect_no_readings(const Trace& trace) {
  EXPECT_EQ(in_window(trace, "gpu_utilization"), std::nullopt);
  EXPECT_EQ(in_window(trace, "gpu_energy"), std::nullopt);
}

TEST(DeviceMetrics, InterpolateBetweenSamples) {
  expect_readings(sampled({{1750ms, 2750ms}}), 0.25 * 0.2 + 0.75, 25 + 225);
}

TEST(DeviceMetrics, LeaveOutTheTimeBetweenAWindowsParts) {
  expect_readings(sampled({{500ms, 1500ms}, {3s, 4s}}), 0.6, 100 + 300);
}

TEST(DeviceMetrics, AverageUtilizationAndSumEnergyOverDevices) {
  expect_readings(sampled({{2s, 3s}}, 2), 0.5, 300 + 50);
}

TEST(DeviceMetrics, BridgeAReadingThatFailed) {
  Trace trace = sampled({{2500ms, 3500ms}});
  trace.device_samples[25] = {.time = 2500ms};
  expect_readings(trace, 1, 300);
}

TEST(DeviceMetrics, AreAbsentForShortPartsAndBeyondTheSamples) {
  expect_readings(sampled({{0ms, 500ms}}), 0.2, 50);
  expect_no_readings(sampled({{0ms, 499ms}}));
  expect_no_readings(sampled({{0ms, 300ms}, {1s, 1300ms}, {2s, 2300ms}}));
  expect_no_readings(sampled({{1s, 1s}}));
  expect_no_readings(sampled({{-1ms, 1s}}));
  expect_no_readings(sampled({{3s, 4001ms}}));
}

TEST(DeviceMetrics, AreAbsentIfNoSampleFallsInTheWindow) {
  Trace trace = sampled({{1s, 2s}});
  trace.device_samples = {trace.device_samples.front(), trace.device_samples.back()};
  expect_no_readings(trace);
}

TEST(DeviceMetrics, AreAbsentIfOneDeviceHasNoReadings) {
  Trace trace = sampled({{1s, 2s}});
  trace.devices.push_back({.id = 1});
  expect_no_readings(trace);
}

TEST(DeviceMetrics, TakeNoEnergyFromACounterThatRestartsOrStandsStill) {
  Trace trace = sampled({{1s, 2s}});
  trace.device_samples[15].millijoules = 3;
  EXPECT_EQ(in_window(trace, "gpu_energy"), std::nullopt);
  for (DeviceSample& sample : trace.device_samples) {
    sample.millijoules = 3;
  }
  EXPECT_EQ(in_window(trace, "gpu_energy"), std::nullopt);
}

}  // namespace
}  // namespace perfgate::test
