#include "framework/compare/kernel_pairs.hpp"

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "tests/support/measurements.hpp"

namespace perfgate::test {
namespace {

using testing::UnorderedElementsAre;

Record launched(const std::string& name, double each, double count = 1, std::uint32_t blocks = 1) {
  return kernel_record(name, {each * count}, {count}, {.grid = {blocks, 1, 1}});
}

/// "BASELINE>CURRENT" for each pair.
std::vector<std::string> pairs_of(const std::vector<Record>& baseline,
                                  const std::vector<Record>& current) {
  const auto name = [](const Record* k) { return k != nullptr ? k->subject.name : ""; };
  std::vector<std::string> lines;
  for (const Pair& pair : pair_kernels(baseline, current)) {
    lines.push_back(name(pair.baseline) + ">" + name(pair.current));
  }
  return lines;
}

TEST(KernelPairs, FollowOrderWhenEveryCounterShifts) {
  EXPECT_THAT(pairs_of({launched("fusion.8", 100), launched("fusion.9", 200)},
                       {launched("fusion.10", 400), launched("fusion.9", 200)}),
              UnorderedElementsAre("fusion.8>fusion.9", "fusion.9>fusion.10"));
}

TEST(KernelPairs, FindTheMemberThatCameOrWent) {
  const std::vector few{launched("fusion.1", 100), launched("fusion.2", 300)};
  const std::vector many{launched("fusion.1", 900), launched("fusion.2", 100),
                         launched("fusion.3", 330)};
  EXPECT_THAT(pairs_of(few, many),
              UnorderedElementsAre(">fusion.1", "fusion.1>fusion.2", "fusion.2>fusion.3"));
  EXPECT_THAT(pairs_of(many, few),
              UnorderedElementsAre("fusion.1>", "fusion.2>fusion.1", "fusion.3>fusion.2"));
}

TEST(KernelPairs, PreferTheUsualMemberToARareOneOfTheSameShape) {
  const Record rare = kernel_record("fusion.1", {0, 0, 100}, {0, 0, 1}, {.grid = {8, 1, 1}});
  EXPECT_THAT(pairs_of({rare, launched("fusion.2", 100, 3)}, {launched("fusion.2", 100, 3, 8)}),
              UnorderedElementsAre("fusion.1>", "fusion.2>fusion.2"));
  EXPECT_THAT(pairs_of({rare}, {launched("fusion.2", 100)}),
              UnorderedElementsAre("fusion.1>fusion.2"));
}

TEST(KernelPairs, UndoAShuffleByShapeCountOrTime) {
  const auto crossed = UnorderedElementsAre("fusion.1>fusion.2", "fusion.2>fusion.1");
  EXPECT_THAT(pairs_of({launched("fusion.1", 100, 1, 8), launched("fusion.2", 100, 1, 64)},
                       {launched("fusion.1", 100, 1, 64), launched("fusion.2", 150, 1, 8)}),
              crossed);
  EXPECT_THAT(pairs_of({launched("fusion.1", 100, 5), launched("fusion.2", 100, 7)},
                       {launched("fusion.1", 100, 7), launched("fusion.2", 150, 5)}),
              crossed);
  EXPECT_THAT(pairs_of({launched("fusion.1", 100), launched("fusion.2", 500)},
                       {launched("fusion.1", 501), launched("fusion.2", 99)}),
              crossed);
}

TEST(KernelPairs, UndoTheShiftBetweenAMemberThatWentAndOneThatCame) {
  const auto family = [](const std::vector<double>& times) {
    std::vector<Record> kernels;
    kernels.reserve(times.size());
    for (const double time : times) {
      kernels.push_back(launched("f." + std::to_string(kernels.size()), time));
    }
    return kernels;
  };
  EXPECT_THAT(pairs_of(family({100, 200, 400, 800}), family({200, 400, 50, 900})),
              UnorderedElementsAre("f.1>f.0", "f.2>f.1", "f.0>f.2", "f.3>f.3"));
  EXPECT_THAT(pairs_of(family({200, 400, 50}), family({100, 200, 400})),
              UnorderedElementsAre("f.0>f.1", "f.1>f.2", "f.2>f.0"));
  EXPECT_THAT(pairs_of(family({100, 200}), family({200, 400})),
              UnorderedElementsAre("f.0>f.0", "f.1>f.1"));
}

TEST(KernelPairs, KeepMembersWhoseLaunchesChanged) {
  const auto straight = UnorderedElementsAre("fusion.1>fusion.1", "fusion.2>fusion.2");
  const std::vector before{launched("fusion.1", 100, 10), launched("fusion.2", 300, 20)};
  EXPECT_THAT(pairs_of(before, {launched("fusion.1", 100, 20), launched("fusion.2", 300, 40)}),
              straight);
  EXPECT_THAT(pairs_of(before, {launched("fusion.1", 400, 10, 2), launched("fusion.2", 300, 20)}),
              straight);
}

TEST(KernelPairs, FollowRetunedTilesAfterExactNames) {
  EXPECT_THAT(
      pairs_of(
          {launched("volta_sgemm_32x32_nn", 100, 4), launched("volta_sgemm_64x64_nn", 100, 9),
           launched("volta_sgemm_64x32_nn", 100, 2)},
          {launched("volta_sgemm_32x32_nn", 100, 9), launched("volta_sgemm_128x64_nn", 90, 9, 2),
           launched("volta_dgemm_64x32_nn", 100, 2)}),
      UnorderedElementsAre("volta_sgemm_32x32_nn>volta_sgemm_32x32_nn",
                           "volta_sgemm_64x64_nn>volta_sgemm_128x64_nn", "volta_sgemm_64x32_nn>",
                           ">volta_dgemm_64x32_nn"));
}

}  // namespace
}  // namespace perfgate::test
