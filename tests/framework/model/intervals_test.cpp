#include "framework/model/intervals.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using Parts = std::vector<Interval>;

TEST(IntervalSet, UnitesWhatOverlapsNestsOrTouches) {
  const IntervalSet set({{20ns, 30ns}, {0ns, 10ns}, {2ns, 3ns}, {10ns, 12ns}, {25ns, 35ns}});
  EXPECT_EQ(set.parts(), (Parts{{0ns, 12ns}, {20ns, 35ns}}));
  EXPECT_EQ(set.length(), 27ns);
  EXPECT_EQ(set.hull(), (Interval{0ns, 35ns}));
  EXPECT_FALSE(IntervalSet().hull());
}

TEST(IntervalSet, HoldsItsStartsButNotItsEnds) {
  const IntervalSet set({{10ns, 20ns}, {25ns, 25ns}, {30ns, 40ns}});
  EXPECT_EQ(set.find(10ns), 0);
  EXPECT_EQ(set.find(39ns), 2);
  for (const Nanos outside : {9ns, 20ns, 25ns, 40ns}) {
    EXPECT_FALSE(set.find(outside)) << outside.count();
  }
}

TEST(IntervalSet, Intersects) {
  const IntervalSet ours({{0ns, 10ns}, {20ns, 30ns}});
  const IntervalSet theirs({{-5ns, 2ns}, {4ns, 4ns}, {8ns, 22ns}, {30ns, 40ns}});
  EXPECT_EQ(ours.intersection(theirs).parts(), (Parts{{0ns, 2ns}, {8ns, 10ns}, {20ns, 22ns}}));
}

}  // namespace
}  // namespace perfgate::test
