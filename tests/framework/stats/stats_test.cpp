#include <gtest/gtest.h>

#include <vector>

#include "framework/stats/distributions.hpp"
#include "framework/stats/estimate.hpp"
#include "framework/stats/modes.hpp"
#include "framework/stats/outliers.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate::test {
namespace {

using Samples = std::vector<double>;

TEST(Summary, IsNothingRatherThanZeroForTooFewSamples) {
  EXPECT_FALSE(stats::mean({}));
  EXPECT_FALSE(stats::median({}));
  EXPECT_FALSE(stats::standard_deviation(Samples{1}));
  EXPECT_FALSE(stats::estimate_mean(Samples{1}));
  EXPECT_FALSE(stats::estimate_shift(Samples{1}, Samples{2}));
  EXPECT_FALSE(stats::estimate_shift({}, Samples{1, 2, 3}));
}

TEST(Summary, GivesCentreAndSpread) {
  EXPECT_EQ(stats::mean(Samples{1, 2, 6}), 3);
  EXPECT_EQ(stats::median(Samples{9, 1, 2}), 2);
  EXPECT_EQ(stats::median(Samples{9, 1, 4, 2}), 3);
  EXPECT_EQ(stats::standard_deviation(Samples{1e12 + 2, 1e12 + 4, 1e12 + 6}), 2);
}

TEST(Summary, IsExactForEqualSamples) {
  EXPECT_EQ(stats::mean(Samples{0.1, 0.1, 0.1}), 0.1);
  EXPECT_EQ(stats::standard_deviation(Samples{0.1, 0.1, 0.1}), 0);
}

TEST(Outliers, AreDroppedOnlyWhenFarAndFew) {
  EXPECT_EQ(stats::without_outliers(Samples{101, 200, 99, 100, 102}), (Samples{101, 99, 100, 102}));
  for (const Samples& kept : {Samples{101, 104, 99, 100, 102}, Samples{101, 200, 99, 100},
                              Samples{101, 200, 99, 100, 201}}) {
    EXPECT_EQ(stats::without_outliers(kept), kept);
  }
}

TEST(Outliers, AreBlatantOnlyIfChanceCannotHaveKeptTheRestSoClose) {
  const Samples few{2.9, 3.1, -1, 3.0, 3.3};
  EXPECT_EQ(stats::without_outliers(few).size(), 4U);
  EXPECT_EQ(stats::without_blatant_outliers(few), few);
  EXPECT_EQ(stats::without_blatant_outliers(Samples{2.9, 3.1, -40, 3.0, 3.3}).size(), 4U);
  const Samples many{2.9, 3.1, -1, 3.0, 3.3, 2.9, 3.1, 3.0, 3.3, 2.8, 3.2};
  EXPECT_EQ(stats::without_blatant_outliers(many).size(), 10U);
}

TEST(Outliers, AreFoundBeyondASecondMode) {
  const Samples modes{100, 100, 100, 100, 100, 100, 101, 101, 101};
  Samples with_outlier = modes;
  with_outlier.push_back(200);
  EXPECT_EQ(stats::without_outliers(with_outlier), modes);
}

TEST(Outliers, AreNoneIfTheOtherSideLiesThere) {
  const Samples samples{101, 200, 99, 100, 102};
  EXPECT_EQ(stats::without_outliers(samples, Samples{199, 200, 202}), samples);
  EXPECT_EQ(stats::without_outliers(samples, Samples{149, 150, 152}).size(), 4U);
}

TEST(Modes, AreTwoTightGroupsFarApart) {
  EXPECT_EQ(stats::split_modes(Samples{150, 100, 151, 101, 99}),
            (std::array{Samples{99, 100, 101}, Samples{150, 151}}));
  EXPECT_FALSE(stats::split_modes(Samples{100, 101, 102, 103, 104, 105}));
  EXPECT_FALSE(stats::split_modes(Samples{100, 101, 102, 150}));
  EXPECT_FALSE(stats::split_modes(Samples{100, 100, 100, 100}));
}

TEST(Distributions, AgreeWithPrintedTables) {
  EXPECT_NEAR(stats::normal_critical(0.025), 1.960, 0.001);
  EXPECT_NEAR(stats::f_critical(2, 14, 0.05), 3.739, 0.001);
}

TEST(Estimate, DoesNotLendAQuietBaselinesNoiseToNoisyRuns) {
  // 20 and 4.303 * 10 / sqrt(3) either way.
  EXPECT_NEAR(stats::estimate_shift(Samples(50, 0.0), Samples{10, 20, 30})->lower(0.025), -4.841,
              0.001);
}

TEST(StudentT, AgreesWithPrintedTables) {
  EXPECT_NEAR(stats::t_critical(1, 0.025), 12.706, 0.001);
  EXPECT_NEAR(stats::t_critical(4, 0.025), 2.776, 0.001);
  EXPECT_NEAR(stats::t_critical(10, 0.005), 3.169, 0.001);
  EXPECT_NEAR(stats::t_critical(30, 0.0005), 3.646, 0.001);
}

TEST(Estimate, BoundsAMean) {
  // 4 and 4.303 * 2 / sqrt(3) either way.
  const stats::Estimate mean = *stats::estimate_mean(Samples{2, 4, 6});
  EXPECT_NEAR(mean.lower(0.025), -0.968, 0.001);
  EXPECT_NEAR(mean.upper(0.025), 8.968, 0.001);
}

TEST(Estimate, PoolsTheVarianceOfAShift) {
  // 9 and 3.182 * sqrt((2 + 8) / 3 * (1/3 + 1/2)) either way.
  const stats::Estimate shift = *stats::estimate_shift(Samples{1, 2, 3}, Samples{9, 13});
  EXPECT_NEAR(shift.lower(0.025), 3.696, 0.001);
  EXPECT_NEAR(shift.upper(0.025), 14.304, 0.001);
}

TEST(Estimate, LendsTheBaselinesNoiseToASingleRun) {
  // 8 and 4.303 * sqrt(1/3 + 1) either way.
  EXPECT_NEAR(stats::estimate_shift(Samples{1, 2, 3}, Samples{10})->lower(0.025), 3.032, 0.001);
}

TEST(Outliers, ThatAgreeWithEachOtherAreAMode) {
  Samples samples{99, 100, 101, 99, 100, 101, 99, 100, 101, 150, 151, 150};
  EXPECT_EQ(stats::without_outliers(samples), samples);
  samples.back() = 200;
  EXPECT_EQ(stats::without_outliers(samples).size(), 9U);
}

TEST(Outliers, DoNotTakeASecondModeWithThem) {
  const std::vector<double> few{100, 100.1, 99.9, 100.2, 99.8, 100, 100.1, 99.9, 110, 180};
  EXPECT_EQ(stats::without_outliers(few).size(), 8);
  EXPECT_EQ(stats::without_outliers(few, std::vector<double>{100, 100, 100, 110.1, 109.9}).size(),
            9);
}

}  // namespace
}  // namespace perfgate::test
