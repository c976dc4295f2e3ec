#include <gmock/gmock.h>

#include "framework/gate/judge.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/trace/validity.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using testing::HasSubstr;

struct Repeated {
  std::string name;
  int count = 0;
  int microseconds = 0;
};
using Program = std::vector<Repeated>;

constexpr const char* k_old_gemm = "ampere_sgemm_128x64_nn";
constexpr const char* k_retuned_gemm = "ampere_sgemm_32x32_nn";
constexpr const char* k_nvjet = "nvjet_sss_64x8_64x16_1x1_h_bz_NNT";

Measurement run_of_program(const Program& program, const Scope& scope) {
  TraceBuilder builder;
  Nanos now{};
  for (const Repeated& kernel : program) {
    for (int i = 0; i < kernel.count; ++i) {
      const Nanos end = now + std::chrono::microseconds(kernel.microseconds);
      builder.kernel(kernel.name, now, end);
      now = end;
    }
  }
  const Trace trace = builder.build();
  Measurement run;
  for (int i = 0; i < 3; ++i) {
    add_window(run, valid_window(trace, {}), std::vector{scope});
  }
  return run;
}

Budget on_kernels(const std::string& glob, const std::string& metric = "kernel_time") {
  return {.metric = metric, .scope = {Scope::Kind::kernel, glob}, .max_increase = Allowance{0.05}};
}

Check check_across(const Budget& budget, const Program& before, const Program& after) {
  const Measurement baseline = run_of_program(before, budget.scope);
  return check_budgets(std::vector{budget}, {&baseline, run_of_program(after, budget.scope)}, {})
      .at(0);
}

TEST(KernelScope, WithACounterSurvivesRenumbering) {
  const Budget budget = on_kernels("loop_add_fusion_3");
  const Program before{{"loop_add_fusion_2", 5, 90}, {"loop_add_fusion_3", 5, 30}};
  const auto renumbered = [&](int time) {
    return check_across(budget, before,
                        {{"loop_add_fusion_3", 5, 90}, {"loop_add_fusion_4", 5, time}});
  };
  EXPECT_EQ(renumbered(30).verdict, Verdict::passed);
  EXPECT_EQ(renumbered(60).verdict, Verdict::regressed);
}

TEST(KernelScope, CountsTheKernelsThatReplacedPartOfIt) {
  const auto replaced = [](const std::string& metric, int time) {
    return check_across(on_kernels("*gemm*", metric), {{k_old_gemm, 10, 100}, {"fusion.1", 9, 50}},
                        {{k_old_gemm, 4, 100}, {k_nvjet, 6, time}, {"fusion.2", 9, 50}});
  };
  const Check slower = replaced("kernel_time", 200);
  EXPECT_EQ(slower.verdict, Verdict::regressed);
  EXPECT_EQ(slower.current, 1'600'000);
  EXPECT_THAT(slower.note, testing::AllOf(HasSubstr("lost 6 "), testing::EndsWith(k_nvjet)));
  EXPECT_EQ(replaced("kernel_time", 100).verdict, Verdict::passed);
  EXPECT_EQ(replaced("kernel_count", 200).current, 10);
}

TEST(KernelScope, CountsOnlyTheAddedLaunchesOfAKernelThatRanBefore) {
  EXPECT_EQ(check_across(on_kernels("*gemm*"), {{k_old_gemm, 10, 100}, {k_nvjet, 2, 200}},
                         {{k_old_gemm, 4, 100}, {k_nvjet, 8, 200}})
                .current,
            1'600'000);
}

TEST(KernelScope, IgnoresNewKernelsIfItLostNoLaunches) {
  const Check check = check_across(on_kernels("*gemm*"), {{k_old_gemm, 10, 100}},
                                   {{k_retuned_gemm, 10, 100}, {k_nvjet, 6, 200}});
  EXPECT_EQ(check.verdict, Verdict::passed);
  EXPECT_EQ(check.note, "");
}

TEST(KernelScope, KeepsAFloorThatSuccessorsWouldMeet) {
  const Budget floor{.metric = "kernel_count", .scope = {Scope::Kind::kernel, "*gemm*"}, .min = 10};
  EXPECT_EQ(check_across(floor, {{k_old_gemm, 10, 100}}, {{k_old_gemm, 4, 100}, {k_nvjet, 6, 100}})
                .verdict,
            Verdict::over_budget);
}

TEST(KernelScope, ThatMatchesNothingIsInvalidAndNamesItsSuccessor) {
  const Check swapped = check_across(on_kernels("*gemm*"), {{k_old_gemm, 10, 100}},
                                     {{"unrelated", 10, 900}, {k_nvjet, 10, 100}});
  EXPECT_EQ(swapped.verdict, Verdict::invalid);
  EXPECT_THAT(swapped.note, HasSubstr(std::string("successor is '") + k_nvjet));

  const Program retuned{{k_nvjet, 1, 100}, {k_retuned_gemm, 10, 100}};
  EXPECT_THAT(check_across(on_kernels(k_old_gemm), retuned, retuned).note,
              HasSubstr(std::string("successor is '") + k_retuned_gemm));
  EXPECT_THAT(check_across(on_kernels("typo"), {{k_old_gemm, 1, 100}}, retuned).note,
              testing::Not(HasSubstr("successor")));
}

}  // namespace
}  // namespace perfgate::test
