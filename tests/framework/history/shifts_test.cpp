#include "framework/stats/shifts.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "framework/stats/latest_level.hpp"
#include "framework/stats/segmentation.hpp"
#include "tests/framework/pipeline/noise_model.hpp"

namespace perfgate::stats {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// With noise of deviation 1 about `level`.
std::vector<double> noisy(std::size_t length, unsigned seed,
                          const std::function<double(double)>& level) {
  std::mt19937 random(seed);
  std::vector<double> values(length);
  for (std::size_t i = 0; i < length; ++i) {
    values[i] = level(static_cast<double>(i)) + test::draw_normal(random);
  }
  return values;
}

SeriesFit fit_of(const std::vector<double>& values, std::vector<int> machines = {}) {
  machines.resize(values.size());
  return fit_series(values, machines, {.within = 0.7, .usual = 1, .least = 0.01});
}

/// A capped loss is least at the mean of some values that are neighbours in size.
double least_cost_of_stretch(std::vector<double> values, double reach) {
  std::ranges::sort(values);
  double least = HUGE_VAL;
  for (std::size_t first = 0; first < values.size(); ++first) {
    double sum = 0;
    for (std::size_t last = first; last < values.size(); ++last) {
      sum += values[last];
      double cost = 0;
      for (const double value : values) {
        cost += std::min(std::pow(value - sum / static_cast<double>(last - first + 1), 2),
                         reach * reach);
      }
      least = std::min(least, cost);
    }
  }
  return least;
}

TEST(Segmentation, CostsNoMoreThanAnyOtherWayToCut) {
  constexpr double reach = 2;
  constexpr double penalty = 3;
  for (unsigned seed = 0; seed < 30; ++seed) {
    const auto values =
        noisy(14, seed, [&](double i) { return 3 * std::sin(seed * std::floor(i / 3)); });
    const auto cost = [&](std::size_t first, std::size_t end) {
      return penalty + least_cost_of_stretch({&values[first], &values[end - 1] + 1}, reach);
    };
    std::vector<double> least{0};
    for (std::size_t end = 1; end <= values.size(); ++end) {
      least.push_back(HUGE_VAL);
      for (std::size_t first = 0; first < end; ++first) {
        least[end] = std::min(least[end], least[first] + cost(first, end));
      }
    }
    double found = 0;
    std::size_t first = 0;
    for (const std::size_t start : segment(values, reach, penalty)) {
      found += cost(std::exchange(first, start), start);
    }
    EXPECT_NEAR(found + cost(first, values.size()), least.back(), 1e-9) << seed;
  }
}

TEST(Shifts, AreSeldomFoundInNoiseOfAnyLength) {
  for (const std::size_t length : {1, 2, 3, 5, 8, 15, 30, 100}) {
    int alarms = 0;
    for (unsigned seed = 0; seed < 200; ++seed) {
      alarms += fit_of(noisy(length, seed, [](double) { return 0; })).shifts.empty() ? 0 : 1;
    }
    EXPECT_LE(alarms, 4) << length << " values";
  }
}

TEST(Shifts, PlaceAStepInARangeThatHoldsIt) {
  int held = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const auto shifts = fit_of(noisy(80, seed, [](double i) { return i < 50 ? 0 : 2.5; })).shifts;
    held += shifts.size() == 1 && shifts[0].leaves < 50 && shifts[0].arrives >= 50 &&
                    !shifts[0].is_gradual
                ? 1
                : 0;
  }
  EXPECT_GE(held, 93);
}

TEST(Shifts, PassOverBadNightsWhereverTheyAre) {
  for (const std::size_t night : {0, 1, 20, 38, 39}) {
    std::vector<double> values = noisy(40, 1, [](double) { return 0; });
    values[night] = 500;
    values[10] = values[11] = 80;
    EXPECT_THAT(fit_of(values).shifts, IsEmpty()) << night;
  }
}

TEST(Shifts, NeedOnlyTwoValuesAtTheEndIfTheyAgree) {
  std::vector<double> values = noisy(40, 1, [](double) { return 0; });
  values.insert(values.end(), {20, 20.5});
  EXPECT_THAT(fit_of(values).shifts, ElementsAre(testing::Field(&Shift::at, 40)));
  values.back() = 60;
  EXPECT_THAT(fit_of(values).shifts, IsEmpty());
}

TEST(Shifts, TellASlopeOfAnySteepnessFromSteps) {
  for (const auto& [length, rise] : {std::pair(200.0, 6.0), {60, 15}, {10, 100}}) {
    int found = 0;
    for (unsigned seed = 0; seed < 20; ++seed) {
      const auto ramp = [&, l = length, r = rise](double i) {
        return r * std::clamp((i - 40) / l, 0.0, 1.0);
      };
      const auto shifts = fit_of(noisy(80 + static_cast<std::size_t>(length), seed, ramp)).shifts;
      found += shifts.size() == 1 && shifts[0].is_gradual &&
                       std::abs((shifts[0].after - shifts[0].before) / rise - 1) < 0.15
                   ? 1
                   : 0;
    }
    EXPECT_GE(found, 18) << rise << " over " << length;
  }
  const auto two = fit_of(noisy(90, 1, [](double i) { return 5 * std::floor(i / 30); })).shifts;
  EXPECT_THAT(two, ElementsAre(testing::Field(&Shift::at, 30), testing::Field(&Shift::at, 60)));
}

TEST(Shifts, ShowThroughMachinesThatDifferByMore) {
  std::vector<int> machines(120);
  std::ranges::generate(
      machines, [random = std::mt19937(1)]() mutable { return static_cast<int>(random() % 3); });
  const SeriesFit fit = fit_of(
      noisy(
          120, 1,
          [&](double i) { return 30 * machines[static_cast<std::size_t>(i)] + (i < 70 ? 0 : 5); }),
      machines);
  EXPECT_THAT(fit.shifts, ElementsAre(testing::Field(&Shift::at, 70)));
  EXPECT_NEAR(fit.noise, 1, 0.2);
}

TEST(Shifts, AreEachDifferenceOfACount) {
  EXPECT_THAT(fit_exact_series(std::vector<double>{5, 5, 6, 5}).shifts,
              ElementsAre(testing::Field(&Shift::after, 6), testing::Field(&Shift::after, 5)));
}

TEST(LatestLevel, EndsAtAStepOrASlopeButNotAtAnOutlier) {
  const auto level_of = [](const std::vector<double>& values) { return latest_level(values, 1); };
  EXPECT_THAT(level_of({9, 9, 9, 5, 5.2}), ElementsAre(3, 4));
  EXPECT_THAT(level_of({5, 5, 5, 9}), ElementsAre(3));
  EXPECT_THAT(level_of({5, 5, 9, 5}), ElementsAre(0, 1, 3));
  EXPECT_THAT(level_of({0, 0.6, 1.2, 1.8, 2.4, 3}), ElementsAre(4, 5));
}

}  // namespace
}  // namespace perfgate::stats
