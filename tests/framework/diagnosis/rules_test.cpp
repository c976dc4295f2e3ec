#include <gmock/gmock.h>

#include <utility>

#include "framework/diagnosis/delta.hpp"
#include "tests/framework/diagnosis/program.hpp"

namespace perfgate::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using enum CopyKind;

TEST(DataLoadingStall, NamesTheLoaderItsSettingsAndTheFix) {
  const Step step = [](Program& p, bool bad) {
    p.wait_for_data(bad ? 5ms : 50us).copy(h2d, k_megabyte).launch("conv", 200us, 5);
  };
  auto good = run_of(step, false);
  auto bad = run_of(step, true);
  good[{subjects::k_loader}] = {
      {subjects::k_loader},
      {{"workers_busy", {{0.3}}}},
      {{"site", "train.py:58"}, {"num_workers", "8"}, {"batch_size", "64"}}};
  bad[{subjects::k_loader}] = {
      {subjects::k_loader},
      {{"workers_busy", {{0.99}}}},
      {{"site", "train.py:58"}, {"num_workers", "1"}, {"batch_size", "64"}}};
  EXPECT_EQ(diagnosed(good, bad).findings.at(0).summary,
            "Data loading stalls the GPU. 100% of the added idle time (81.6 ms) is spent waiting "
            "in DataLoader.__next__ (train.py:58). "
            "num_workers went from 8 to 1, and that worker is busy 99% of the time. This machine "
            "has 16 CPUs: raise num_workers.");
  good[{subjects::k_loader}].figures[k_ordinal] = {{0}};
  bad[{subjects::k_loader}].figures[k_ordinal] = {{1}};
  EXPECT_THAT(diagnosed(good, bad).findings.at(0).summary,
              testing::HasSubstr("num_workers is 1, and"));
  good[{subjects::k_loader}].facts["num_workers"] = "1";
  EXPECT_THAT(diagnosed(good, bad).findings.at(0).next_step,
              testing::StartsWith("Do less for each sample"));
  EXPECT_FALSE(only_finding("data_loading_stall", step).likely);
}

TEST(DataLoadingStall, IsLikelyFromARangesNameOrFromGapsBeforeUploads) {
  for (const std::string range : {"load batch 7", ""}) {
    const Finding finding = only_finding("data_loading_stall", [&](Program& p, bool bad) {
      p.in(range, [&] { p.compute(bad ? 5ms : 50us); })
          .copy(h2d, k_megabyte)
          .launch("conv", 200us, 5);
    });
    EXPECT_TRUE(finding.likely);
    EXPECT_THAT(finding.summary, HasSubstr(range.empty() ? "20 gaps that each end in an upload"
                                                         : "in 'load batch #'"));
  }
}

TEST(HostSlowdown, IsNoStallWhereARangeOrAMarkedLoaderSaysOtherwise) {
  EXPECT_THAT(only_finding("host_slowdown",
                           [](Program& p, bool bad) {
                             p.in("log", [&] { p.compute(bad ? 5ms : 50us); })
                                 .copy(h2d, k_megabyte)
                                 .launch("conv", 200us, 5);
                           })
                  .summary,
              HasSubstr("mostly in 'log'"));
  only_finding("host_slowdown", [](Program& p, bool bad) {
    p.compute(bad ? 5ms : 50us).wait_for_data(50us).copy(h2d, k_megabyte).launch("conv", 200us, 5);
  });
}

TEST(Delta, KeepsARareCountAndARunThatLiesAmongTheOtherSides) {
  const std::vector<double> zeros(5);
  const std::vector<double> once{0, 0, 0, 0, 300};
  EXPECT_EQ(diagnosis::Delta(zeros, once, Noise::exact).rise(), 60);
  EXPECT_EQ(diagnosis::Delta(zeros, once, Noise::host).after, 0);
  EXPECT_EQ(diagnosis::Delta(std::vector<double>(5, 300), once, Noise::host).after, 60);
}

TEST(AddedSync, TakesInTheReadBackAndTheIdleTimeThatFollow) {
  const Finding finding = only_finding("added_sync", [](Program& p, bool bad) {
    p.wait_for_data(400us).compute(400us).copy(h2d, 1000).launch("gemm", 500us, 2);
    if (bad) {
      p.in("log", [&] { p.copy(d2h, 4).sync(); });
    }
  });
  EXPECT_THAT(finding.summary,
              testing::AllOf(HasSubstr("from 1 to 21, mostly in 'log'"), HasSubstr(".item()")));
  EXPECT_THAT(finding.symptoms, testing::Contains("host_slowdown"));
  EXPECT_GT(finding.share.value(), 0.9);
}

TEST(AddedSync, DoesNotHideASlowdownThatItCannotHaveCaused) {
  const WorkloadReport report = report_on([](Program& p, bool bad) {
    p.launch("gemm", 100us);
    if (bad) {
      p.sync().in("checkpoint", [&] { p.compute(10ms); });
    }
  });
  EXPECT_THAT(rules_in(report), ElementsAre("host_slowdown", "added_sync"));
}

TEST(PageableCopy, TakesInTheOverlapThatItEnds) {
  const Finding finding = only_finding("pageable_copy", [](Program& p, bool bad) {
    p.stream(1)
        .copy(h2d, 20 * k_megabyte, bad ? HostMemory::pageable : HostMemory::pinned)
        .stream(2)
        .launch("gemm", 500us);
  });
  EXPECT_THAT(finding.summary, HasSubstr("from 0 B to 400 MB"));
}

TEST(ExtraCopy, WithinTheDeviceCallsForAnUpdateInPlace) {
  const Finding finding = only_finding("extra_copy", [](Program& p, bool bad) {
    p.launch("gemm", 500us);
    if (bad) {
      p.copy(CopyKind::d2d, 64 * k_megabyte, HostMemory::none);
    }
  });
  EXPECT_THAT(finding.next_step, HasSubstr("in place"));
}

TEST(ExtraCopy, IsTheCauseOfItsSyncsAndPageableBytes) {
  const Finding finding = only_finding("extra_copy", [](Program& p, bool bad) {
    p.launch("gemm", 500us);
    if (bad) {
      p.copy(d2h, 8 * k_megabyte, HostMemory::pageable)
          .sync()
          .copy(h2d, 8 * k_megabyte, HostMemory::pageable)
          .sync();
    }
  });
  EXPECT_THAT(finding.symptoms, testing::Contains("added_sync"));
  EXPECT_THAT(finding.next_step, HasSubstr("comes back"));
}

TEST(ExtraCopy, LeavesOutADirectionThatHardlyGrew) {
  const Finding finding = only_finding("extra_copy", [](Program& p, bool bad) {
    p.launch("gemm", 500us)
        .copy(h2d, bad ? 1002 : 1000, HostMemory::pinned)
        .copy(d2h, bad ? 8 * k_megabyte : 8, HostMemory::pinned);
  });
  EXPECT_THAT(finding.summary, HasSubstr("Copies to the host went"));
  EXPECT_THAT(finding.next_step, HasSubstr("where it is used"));
}

TEST(SlowerKernel, GivesTheChangesInItsLaunch) {
  const Finding finding = only_finding("slower_kernel", [](Program& p, bool bad) {
    const LaunchShape shape = bad ? LaunchShape{{64, 1, 1}, {32, 1, 1}, 96, 4096}
                                  : LaunchShape{{8, 1, 1}, {256, 1, 1}, 32};
    p.launch("stencil", bad ? 300us : 200us, 1, shape).launch("add", 100us);
  });
  EXPECT_THAT(
      finding.summary,
      HasSubstr(
          "stencil went from 200 µs to 300 µs (+50.0%). Its launch changed: grid from 8 to 64, "
          "block from 256 to 32, registers from 32 to 96, shared memory from 0 B to 4.10 kB."));
}

TEST(KernelSwap, NoticesLostTensorCores) {
  const Finding finding = only_finding("kernel_swap", [](Program& p, bool bad) {
    p.launch(bad ? "sm80_xmma_gemm_f32f32_f32f32_f32_nn_n_tilesize128x128x8_stage3_ffma"
                 : "sm90_xmma_gemm_f32f32_tf32f32_f32_nn_n_tilesize128x128x32",
             bad ? 700us : 100us);
  });
  EXPECT_THAT(finding.summary, HasSubstr("tensor cores"));
}

TEST(MoreLaunches, ExplainsAnUnfusedOptimizerWhetherHostOrGpuIsTheLimit) {
  for (const Nanos each : {2us, 30us}) {
    const Finding finding = only_finding("more_launches", [&](Program& p, bool bad) {
      p.launch("gemm", 200us);
      bad ? p.launch("elementwise_mul", each, 50).launch("elementwise_add", each, 50)
          : p.launch("multi_tensor_apply_kernel", 100us);
    });
    EXPECT_THAT(finding.next_step, HasSubstr("fusion"));
  }
}

TEST(MoreLaunches, SaysWhenTheLoopMerelyGotLonger) {
  const Finding finding = only_finding("more_launches", [](Program& p, bool bad) {
    for (int i = 0; i < (bad ? 2 : 1); ++i) {
      p.copy(h2d, k_megabyte).launch("gemm", 200us).launch("add", 20us).sync();
    }
  });
  EXPECT_THAT(finding.summary, HasSubstr("2 times as often"));
}

TEST(LostGraph, IsTheCauseOfTheHostTime) {
  const Finding finding = only_finding("lost_graph", [](Program& p, bool bad) {
    bad ? p.launch("add", 2us, 100) : p.replay("add", 2us, 100);
  });
  EXPECT_THAT(finding.summary, HasSubstr("from 20 to 0, and single launches from 0 to 2,000"));
  EXPECT_THAT(finding.symptoms, ElementsAre("host_slowdown"));
}

TEST(AllocationChurn, IsToldFromALeakByItsFrees) {
  only_finding("allocation_churn", [](Program& p, bool bad) {
    p.compute(100us).launch("gemm", 200us);
    if (bad) {
      p.free(50'000'000).allocate(50'000'000);
    }
  });
  const Finding leak = only_finding("memory_growth", [](Program& p, bool bad) {
    p.launch("gemm", 1ms);
    if (bad) {
      p.allocate(5'000'000);
    }
  });
  EXPECT_THAT(leak.summary, HasSubstr("20 more allocations are not freed"));
}

TEST(MemoryGrowth, NamesWhatEachStepKeepsInsideMemoryThatWasReserved) {
  const auto holding = [](double peak, double growth) {
    Measurement run = run_of([](Program& p, bool) { p.launch("gemm", 1ms); }, false);
    auto& figures = run[subject_of(Scope{})].figures;
    figures["peak_tensor_memory"].samples.assign(3, peak);
    figures["tensor_memory_growth"].samples.assign(3, growth);
    return run;
  };
  const Measurement lean = holding(1e8, 0);
  EXPECT_THAT(rules_in(diagnosed(lean, holding(1e8, 512))), ElementsAre());
  EXPECT_THAT(diagnosed(lean, holding(2.7e9, 4e7)).findings.at(0).summary,
              testing::AllOf(HasSubstr("pile up"), HasSubstr("2.70 GB"), HasSubstr("40.0 MB")));
  EXPECT_EQ(diagnosed(lean, holding(2.7e9, 0)).findings.at(0).headline,
            "Tensors take more memory.");
}

TEST(LostOverlap, IsSeenThoughNoKernelChanged) {
  const Finding finding = only_finding("lost_overlap", [](Program& p, bool bad) {
    p.stream(1).launch("left", 500us).stream(bad ? 1 : 2).launch("right", 500us);
  });
  EXPECT_GT(finding.share.value(), 0.95);
}

TEST(TwoCauses, AreBothNamedTheLargerFirst) {
  const auto with_stall_of = [](Nanos stall) {
    return rules_in(report_on([&](Program& p, bool bad) {
      p.wait_for_data(bad ? stall : 10us).launch("gemm", bad ? 2ms : 1ms).sync();
    }));
  };
  EXPECT_THAT(with_stall_of(3ms), ElementsAre("data_loading_stall", "slower_kernel"));
  EXPECT_THAT(with_stall_of(500us), ElementsAre("slower_kernel", "data_loading_stall"));
}

TEST(EnvironmentChanged, ComesFirstOnlyIfTheCodeIsTheSame) {
  const Step step = [](Program& p, bool bad) { p.launch("gemm", bad ? 300us : 200us); };
  auto before = run_of(step, false);
  auto after = run_of(step, true);
  before.environment.driver = "570.1";
  after.environment.driver = "580.2";
  EXPECT_THAT(rules_in(diagnosed(before, after)),
              ElementsAre("slower_kernel", "environment_changed"));
  before.revision = after.revision = {"3f2a9c1"};
  EXPECT_THAT(rules_in(diagnosed(before, after)), ElementsAre("environment_changed"));

  auto unchanged = before;
  unchanged.environment.driver = "580.2";
  EXPECT_THAT(rules_in(diagnosed(before, unchanged)), ElementsAre());
}

TEST(Findings, AreNoneForAChangeWithinItsBudget) {
  EXPECT_THAT(
      rules_in(report_on([](Program& p, bool bad) { p.launch("gemm", bad ? 204us : 200us); })),
      ElementsAre());
}

TEST(OneHarmlessCall, IsNotBlamedForASlowerHost) {
  using Harm = std::function<void(Program&)>;
  for (const Harm& once :
       {Harm([](Program& p) { p.sync(); }), Harm([](Program& p) { p.allocate(8).free(8); }),
        Harm([](Program& p) { p.copy(h2d, 4, HostMemory::pageable); })}) {
    bool done = false;
    const WorkloadReport report = report_on([&](Program& p, bool bad) {
      if (bad && !std::exchange(done, true)) {
        once(p);
      }
      p.compute(bad ? 3ms : 100us).launch("gemm", 2ms);
    });
    EXPECT_EQ(rules_in(report).at(0), "host_slowdown");
  }
}

TEST(SlowerKernel, IsSeenThoughItsLaunchesChangedALittle) {
  for (const int launches : {9, 11}) {
    const WorkloadReport report = report_on(
        [&](Program& p, bool bad) { p.launch("gemm", bad ? 300us : 100us, bad ? launches : 10); });
    EXPECT_EQ(rules_in(report).at(0), "slower_kernel");
  }
}

TEST(LostOverlap, IsNotWorkThatWent) {
  only_finding("slower_kernel", [](Program& p, bool bad) {
    if (!bad) {
      p.stream(1).copy(d2d, 20 * k_megabyte);
    }
    p.stream(2).launch("gemm", bad ? 900us : 600us);
  });
}

}  // namespace
}  // namespace perfgate::test
