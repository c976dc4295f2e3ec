#include "framework/gate/kernel_diff.hpp"

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "tests/support/measurements.hpp"

namespace perfgate::test {
namespace {

using testing::ElementsAre;

Record kernel_taking(const std::string& name, double time, double count = 1) {
  return kernel_record(name, {time - 1, time, time + 1}, {count, count, count});
}

/// "KIND LABEL ADDED_TIME" for each change, then the number of the others.
std::vector<std::string> diff_of(const std::vector<Record>& before,
                                 const std::vector<Record>& after) {
  const Measurement baseline = with({}, before);
  const KernelDiff diff = diff_kernels({&baseline, with({}, after)});
  std::vector<std::string> lines;
  lines.reserve(diff.changes.size() + 1);
  for (const KernelChange& change : diff.changes) {
    lines.push_back(std::string(k_kernel_change_names.of(change.kind)) + " " + change.label + " " +
                    std::to_string(static_cast<int>(change.added_time())));
  }
  lines.push_back(std::to_string(diff.unchanged) + " unchanged");
  return lines;
}

TEST(KernelDiff, ListsChangesByTimeAdded) {
  EXPECT_THAT(
      diff_of({kernel_taking("a", 1000), kernel_taking("b", 1000), kernel_taking("c", 700),
               kernel_taking("same", 1000)},
              {kernel_taking("a", 800), kernel_taking("b", 1600), kernel_taking("_Z1dPf", 300),
               kernel_taking("same", 1000)}),
      ElementsAre("slower b 600", "new d 300", "faster a -200", "gone c -700", "1 unchanged"));
}

TEST(KernelDiff, LeavesOutNoiseAndTinyChanges) {
  EXPECT_THAT(
      diff_of(
          {kernel_record("noisy", {700, 1000, 1300}, {1, 1, 1}), kernel_taking("tiny", 100'000)},
          {kernel_record("noisy", {800, 1100, 1400}, {1, 1, 1}), kernel_taking("tiny", 100'500)}),
      ElementsAre("2 unchanged"));
}

TEST(KernelDiff, ListsAnyChangeOfLaunches) {
  EXPECT_THAT(diff_of({kernel_taking("k", 1000, 500)}, {kernel_taking("k", 1002, 501)}),
              ElementsAre("slower k 2", "0 unchanged"));
}

TEST(KernelDiff, LeavesOutWhatAnAutotunerPicksInSomeRuns) {
  const Record picked = kernel_record("picked", {900, 0, 900}, {1, 0, 1});
  EXPECT_THAT(diff_of({kernel_taking("k", 1000), picked}, {kernel_taking("k", 1000)}),
              ElementsAre("2 unchanged"));
}

TEST(KernelDiff, FollowsAKernelWhoseHashChangedWithTheCheckout) {
  EXPECT_THAT(diff_of({kernel_taking("_ZN16_GLOBAL__N__aaaa1kEv", 1000),
                       kernel_taking("__nv_static_5__bbbb__Z1sv", 1000)},
                      {kernel_taking("_ZN16_GLOBAL__N__cccc1kEv", 1000),
                       kernel_taking("__nv_static_5__aaaa__Z1sv", 1500)}),
              ElementsAre("slower s 500", "1 unchanged"));
}

TEST(KernelDiff, ShowsOnlyTheSlowerMemberOfARenumberedFamily) {
  const std::vector before{kernel_taking("fusion_8", 1000), kernel_taking("fusion_9", 4000)};
  EXPECT_THAT(diff_of(before, {kernel_taking("fusion_10", 4000), kernel_taking("fusion_9", 1000)}),
              ElementsAre("2 unchanged"));
  EXPECT_THAT(diff_of(before, {kernel_taking("fusion_10", 4000), kernel_taking("fusion_9", 5000)}),
              ElementsAre("slower fusion_9 4000", "1 unchanged"));
}

TEST(KernelDiff, DoesNotGuessBetweenKernelsThatReadTheSame) {
  EXPECT_THAT(diff_of({kernel_taking("_ZN16_GLOBAL__N__aaaa1kEv", 100),
                       kernel_taking("_ZN16_GLOBAL__N__bbbb1kEv", 200)},
                      {kernel_taking("_ZN16_GLOBAL__N__cccc1kEv", 200)}),
              ElementsAre("new k 200", "gone k -100", "gone k -200", "0 unchanged"));
  const auto too_long = [](char type) { return "_Z1kI" + std::string(2000, type) + "Evv"; };
  EXPECT_THAT(diff_of({kernel_taking(too_long('f'), 100)}, {kernel_taking(too_long('d'), 100)}),
              ElementsAre("new k<...> 100", "gone k<...> -100", "0 unchanged"));
}

}  // namespace
}  // namespace perfgate::test
