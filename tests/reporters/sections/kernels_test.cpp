#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "reporters/sections/sections.hpp"

namespace perfgate {
namespace {

/// Kernels labelled with the nanoseconds that they add.
KernelDiff diff_adding(const std::vector<int>& times) {
  KernelDiff diff{.unchanged = 1};
  for (const int added : times) {
    diff.changes.push_back(
        {.kind = added > 0 ? KernelChange::Kind::slower : KernelChange::Kind::faster,
         .label = std::to_string(added),
         .baseline_time = 1000,
         .current_time = 1000.0 + added});
  }
  return diff;
}

doc::Blocks section_of(const std::vector<int>& times, doc::Detail detail = doc::Detail::brief) {
  return doc::kernels_section({.workload = {.kernels = diff_adding(times)}, .detail = detail});
}

std::string labels_shown(const std::vector<int>& times, doc::Detail detail = doc::Detail::brief) {
  const doc::Blocks blocks = section_of(times, detail);
  std::string labels;
  for (const doc::Row& row : std::get<doc::Table>(blocks.front().content).rows) {
    labels += std::get<doc::Text>(row[1]).plain() + " ";
  }
  return labels;
}

std::string caption_of(const std::vector<int>& times) {
  return std::get<doc::Caption>(section_of(times).back().content).text.plain();
}

TEST(KernelsSection, KeepsTheLargestMoversInTheirOrder) {
  EXPECT_EQ(labels_shown({90, 80, 70, 60, 2, 1, -3, -40, -50, -60, -70, -80, -90}),
            "90 80 70 60 -40 -50 -60 -70 -80 -90 ");
  EXPECT_EQ(labels_shown({-1, -2, -3, -4, -5, -6, -7, -8, -9, -10, -11}),
            "-2 -3 -4 -5 -6 -7 -8 -9 -10 -11 ");
}

TEST(KernelsSection, KeepsBothEndsWhenOneOutweighsTheOther) {
  EXPECT_EQ(labels_shown({99, 98, 97, 96, 95, 94, 93, 92, 91, 90, -1, -2, -3, -4}),
            "99 98 97 96 95 94 93 -2 -3 -4 ");
}

TEST(KernelsSection, CountsWhatItLeavesOut) {
  EXPECT_EQ(caption_of({12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}),
            "2 other changes not shown; 1 kernel unchanged");
  EXPECT_EQ(caption_of({}), "no kernel's time changed (1 compared)");
}

TEST(KernelsSection, HasEveryChangeInFullDetail) {
  EXPECT_EQ(labels_shown({12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}, doc::Detail::full),
            "12 11 10 9 8 7 6 5 4 3 2 1 ");
}

}  // namespace
}  // namespace perfgate
