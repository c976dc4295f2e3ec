#include "framework/base/text.hpp"
#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {
namespace {

/// Has `diff` compare three runs of a small file with three in which `from` became `to`.
Outcome diff_of_edit(const std::string& seed, std::string_view from, std::string_view to) {
  const Sandbox box;
  const std::string text = read_file(source_file("tests/fuzz/seeds/" + seed));
  for (const std::string run : {"1", "2", "3"}) {
    box.write("before" + run, text);
    box.write("after" + run, replace_all(text, from, to));
  }
  return box.sh("perfgate diff 'before*' 'after*'");
}

TEST(ImportedFiles, ASlowerKernelFailsTheDefaultBudgetsInEachKind) {
  for (const auto& [seed, from, to] :
       {std::tuple("ncu-details.csv", "1.50", "1.80"),
        std::tuple("ncu-raw.csv", "60.000000", "70.000000"),
        std::tuple("nsys-summaries.csv", ",6000000,", ",7000000,"),
        std::tuple("proton.hatchet", "4000000", "4500000"),
        std::tuple("jax.json", ":100,\"name\":\"loop", ":150,\"name\":\"loop")}) {
    const Outcome slower = diff_of_edit(seed, from, to);
    EXPECT_THAT(slower, Exits(1)) << seed;
    EXPECT_THAT(slower.out, HasSubstr("A kernel got slower")) << seed;
    EXPECT_THAT(diff_of_edit(seed, from, from), Exits(0)) << seed;
  }
}

TEST(ImportedFiles, ALaunchThatCostsNextToNothingPassesWithoutATimeline) {
  EXPECT_THAT(diff_of_edit("proton.hatchet", R"("count": 1,)", R"("count": 3,)"), Exits(0));
}

TEST(ImportedFiles, SlowerCopiesFailWithoutATimeline) {
  const Outcome outcome = diff_of_edit("nsys-summaries.csv", ",900000,", ",9000000,");
  EXPECT_THAT(outcome, Exits(1));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("regressed +memcpy_time"));
}

TEST(ImportedFiles, OneThatLacksItsKernelsDoesNotTakeThemOutOfTheComparison) {
  const Sandbox box;
  const std::string calls = "Time (%),Total Time (ns),Num Calls,Name\n100.0,9,1,cudaFree\n";
  box.write("calls.csv", calls);
  box.write("whole.csv", calls + "Time (%),Total Time (ns),Instances,Name\n100.0,300,2,k\n");
  const Outcome some = box.sh("perfgate diff '*.csv' '*.csv'");
  EXPECT_THAT(some, Exits(3));
  EXPECT_THAT(some.out, HasSubstr("calls.csv has no times of kernels"));
  EXPECT_THAT(box.sh("perfgate diff whole.csv calls.csv"), Exits(2));
}

TEST(ImportedFiles, NsightComputesTimesAreNotComparedWithAnotherProfilers) {
  const Sandbox box;
  box.write("ncu", read_file(source_file("tests/fuzz/seeds/ncu-raw.csv")));
  box.write("nsys", read_file(source_file("tests/fuzz/seeds/nsys-trace.csv")));
  const Outcome outcome = box.sh("perfgate diff nsys ncu");
  EXPECT_THAT(outcome, Exits(2));
  EXPECT_THAT(outcome.err, HasSubstr("ncu: Nsight Compute timed these kernels one by one"));
}

}  // namespace
}  // namespace perfgate::test
