#include "framework/model/nearly_sorted.hpp"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace perfgate::test {
namespace {

TEST(NearlySorted, SortsAsStablyAsTheStandardHoweverGreatTheDisorder) {
  using Item = std::pair<int, int>;
  std::minstd_rand random(1);
  for (const int size : {0, 1, 2, 64, 65, 1000}) {
    for (const int disorder : {1, 3, 100, 10'000}) {
      std::vector<Item> items;
      items.reserve(size);
      for (int place = 0; place < size; ++place) {
        items.emplace_back(place / 4 + static_cast<int>(random() % disorder), place);
      }
      std::vector<Item> expected = items;
      std::ranges::stable_sort(expected, {}, &Item::first);
      sort_nearly_sorted(std::span(items), &Item::first);
      EXPECT_EQ(items, expected) << size << " items in a disorder of " << disorder;
    }
  }
}

TEST(Finger, FindsEveryPlaceFromEveryOther) {
  const std::vector<int> items{1, 2, 2, 2, 3, 5, 8, 8, 9, 10, 11, 12, 13, 14, 14, 15, 17, 18, 19};
  for (int from = 0; from <= 20; ++from) {
    for (int to = 0; to <= 20; ++to) {
      Finger finger;
      finger.seek(items, [&](int item) { return item < from; });
      EXPECT_EQ(finger.seek(items, [&](int item) { return item < to; }),
                std::ranges::lower_bound(items, to))
          << from << " to " << to;
    }
  }
}

TEST(Finger, StaysWithinAListThatHasShrunk) {
  std::vector<int> items{1, 2, 3};
  const auto always = [](int) { return true; };
  Finger finger;
  finger.seek(items, always);
  items.clear();
  EXPECT_EQ(finger.seek(items, always), items.end());
}

}  // namespace
}  // namespace perfgate::test
