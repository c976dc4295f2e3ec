#include <gmock/gmock.h>

#include "framework/origins/costs.hpp"
#include "probes/wire/markers.hpp"
#include "tests/framework/diagnosis/program.hpp"

namespace perfgate::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Program& hooked(Program& program) {
  return program.note(std::string(wire::k_collector_watched)).note("Library Python=3.12.1");
}

void pause_for(Program& program, const std::string& range, const std::string& note, Nanos time) {
  program.in(range, [&] { program.note(note).compute(time); });
}

TEST(Recompilation, GivesTheGuardAndOwnsTheCollectionsWithinIt) {
  const Finding finding = only_finding("recompilation", [](Program& p, bool bad) {
    hooked(p).launch("gemm", 200us);
    if (bad) {
      p.in("torch.compile", [&] {
        pause_for(p.compute(1ms), "Garbage collection (full)", "Collected 9", 30ms);
        p.note("Compile what=forward site=a.py:7 in step why=the guard `t == 0.9` failed")
            .compute(5ms);
      });
    }
  });
  EXPECT_THAT(finding.summary,
              AllOf(HasSubstr("their number from 0 to 20"),
                    HasSubstr("forward is compiled again because the guard `t == 0.9` failed")));
  EXPECT_THAT(finding.next_step, HasSubstr("as a tensor"));
}

TEST(Recompilation, IsSeenInXlasRangesWhoseIdsStayOutOfTheBaseline) {
  int program = 0;
  const Step step = [&](Program& p, bool bad) {
    const std::string id = ",program_id=" + std::to_string(++program) + "#";
    if (bad) {
      p.in("XlaCompile:#module=jit_f#",
           [&] { p.in("XlaPass:#name=dce" + id, [&] { p.compute(9ms); }); });
    }
    p.in("XlaModule:#hlo_module=jit_f" + id, [&] { p.launch("fusion", 200us); });
  };
  EXPECT_THAT(only_finding("recompilation", step).summary, HasSubstr("from 0 to 20"));
  const Measurement one = run_of(step, true);
  EXPECT_EQ(run_of(step, true).records, one.records);
  EXPECT_THAT(one.all(subjects::k_range), testing::SizeIs(2));
}

TEST(Pauses, AreNotCalledNewAgainstABaselineThatDidNotWatch) {
  const WorkloadReport report = report_on([](Program& p, bool bad) {
    p.launch("gemm", 200us).compute(bad ? 3ms : 0ms);
    bad ? pause_for(hooked(p), "Garbage collection (full)", "Collected 9", 5ms)
        : void(p.compute(5ms));
  });
  EXPECT_THAT(rules_in(report), ElementsAre("host_slowdown"));
}

TEST(GarbageCollection, TellsCyclesFromCallsAndIsQuietWhileTheGpuHasWork) {
  const auto collecting = [](const std::string& range, Nanos kernel) -> Step {
    return [=](Program& p, bool bad) {
      hooked(p).launch("gemm", bad && kernel > 1ms ? 2 * kernel : kernel);
      if (bad) {
        pause_for(p, range, "Collected 5000", 4ms);
      }
    };
  };
  EXPECT_THAT(
      only_finding("garbage_collection", collecting("Garbage collection (full)", 200us)).summary,
      AllOf(HasSubstr("100,000 more objects"), HasSubstr("weakref")));
  EXPECT_THAT(
      only_finding("garbage_collection", collecting("Garbage collection (gc.collect)", 200us))
          .next_step,
      HasSubstr("Take gc.collect() out"));
  only_finding("slower_kernel", collecting("Garbage collection (full)", 5ms));
}

TEST(BlockingIo, TakesInTheCopiesOfACheckpoint) {
  const Finding finding = only_finding("blocking_io", [](Program& p, bool bad) {
    hooked(p).launch("gemm", 1ms);
    if (bad) {
      p.in("File I/O", [&] {
        p.note("File what=torch.save site=a.py:9 in main why=");
        p.copy(CopyKind::d2h, 20 * k_megabyte, HostMemory::pageable).sync().compute(8ms);
      });
    }
  });
  EXPECT_THAT(finding.summary, HasSubstr("torch.save"));
  EXPECT_THAT(finding.symptoms, Contains("extra_copy"));
}

TEST(Autotuning, IsNeverAdvisedToFuseItsLaunchesMarkedOrNot) {
  for (const bool is_marked : {true, false}) {
    const Finding finding = only_finding("autotuning", [&](Program& p, bool bad) {
      (is_marked ? hooked(p) : p).launch("gemm", 300us);
      if (bad) {
        p.in(is_marked ? "triton.autotune" : "", [&] {
          p.note("Autotune what=swish site= why=n went from 8 to 9");
          p.launch("vectorized_elementwise_kernel<4, FillFunctor<int>>", 80us, 20)
              .launch("swish", 50us, 20)
              .sync();
        });
      }
      p.launch("swish", 50us);
    });
    EXPECT_EQ(finding.likely, !is_marked);
    EXPECT_THAT(finding.summary,
                AllOf(Not(HasSubstr("fuse")), HasSubstr(is_marked ? "n went from 8 to 9" : "key")));
    EXPECT_THAT(finding.symptoms, Contains("more_launches"));
  }
}

TEST(Autotuning, OfCudnnIsInferredUnlessItIsSwitchedOff) {
  const auto searching = [](const std::string& benchmark) -> Step {
    return [=](Program& p, bool bad) {
      p.note("Setting torch.backends.cudnn.benchmark=" + benchmark)
          .launch("implicit_gemm_fprop", 300us);
      for (char variant = 'a'; bad && variant < 'i'; ++variant) {
        p.launch(std::string("winograd_") + variant, 400us).sync();
      }
    };
  };
  EXPECT_THAT(only_finding("autotuning", searching("True")).next_step,
              HasSubstr("cudnn.benchmark"));
  EXPECT_THAT(rules_in(report_on(searching("False"))), Not(Contains("autotuning")));
}

TEST(GraphBreak, IsBehindTheLaunchesButNotIfItsLineOnlyMoved) {
  const auto breaking = [](bool is_old) -> Step {
    return [=](Program& p, bool bad) {
      pause_for(hooked(p), "torch.compile", "", 1us);
      if (bad || is_old) {
        p.note(std::string("Break what=Unsupported call site=m.py:") + (bad ? "12" : "9") +
               " in forward why=");
      }
      bad ? p.launch("elementwise_mul", 100us, 9) : p.launch("triton_poi_fused_mul", 100us);
    };
  };
  EXPECT_THAT(only_finding("graph_break", breaking(false)).summary,
              AllOf(HasSubstr("Unsupported call"), HasSubstr("Kernels went from 20 to 180")));
  only_finding("more_launches", breaking(true));
}

TEST(SettingChanged, IsBehindOnlyWhatItCanCause) {
  const auto deterministic = [](Program& p, bool bad) -> Program& {
    return p.note(std::string("Setting torch.use_deterministic_algorithms=") +
                  (bad ? "True" : "False"));
  };
  only_finding("setting_changed", [&](Program& p, bool bad) {
    deterministic(p, bad).launch(bad ? "sorted_index_add" : "atomic_index_add",
                                 bad ? 900us : 100us);
  });
  const WorkloadReport report = report_on([&](Program& p, bool bad) {
    deterministic(p, bad).wait_for_data(bad ? 5ms : 10us).launch("gemm", 200us);
  });
  EXPECT_THAT(rules_in(report), ElementsAre("data_loading_stall", "setting_changed"));
  EXPECT_FALSE(report.findings.at(1).share);
}

TEST(LibraryChanged, ComesFirstOnlyIfTheCodeIsTheSame) {
  const auto upgrading = [](const std::string& library) {
    const Step step = [=](Program& p, bool bad) {
      p.note("Library " + library + (bad ? "=2.1" : "=2.0")).launch("gemm", bad ? 300us : 200us);
    };
    return std::pair(run_of(step, false), run_of(step, true));
  };
  auto [before, after] = upgrading("torch");
  const WorkloadReport report = diagnosed(before, after);
  EXPECT_THAT(rules_in(report), ElementsAre("slower_kernel", "library_changed"));
  EXPECT_THAT(report.findings.at(0).summary,
              HasSubstr("A possible reason: torch went from 2.0 to 2.1."));
  before.revision = after.revision = {"3f2a9c1"};
  EXPECT_THAT(rules_in(diagnosed(before, after)), ElementsAre("library_changed"));

  const auto [old, unrelated] = upgrading("certifi");
  EXPECT_THAT(diagnosed(old, unrelated).findings.at(0).summary, Not(HasSubstr("certifi")));
}

TEST(SerialisedLaunches, AreSeenInTheCallsThemselves) {
  const Finding finding = only_finding("serialised_launches", [](Program& p, bool bad) {
    (bad ? p.serialise() : p).compute(80us).launch("gemm", 100us);
  });
  EXPECT_THAT(finding.next_step, HasSubstr("CUDA_LAUNCH_BLOCKING"));
}

TEST(PageMigration, IsTheCauseOfTheKernelThatFaults) {
  const Finding finding = only_finding("page_migration", [](Program& p, bool bad) {
    p.launch("saxpy", bad ? 3ms : 100us);
    if (bad) {
      p.migrate(8 * k_megabyte, 400us);
    }
    p.sync();
  });
  EXPECT_THAT(finding.summary, AllOf(HasSubstr("from 0 B to 160 MB"), HasSubstr("saxpy")));
}

TEST(AttentionFallback, IsSeenInOneLayerOfMany) {
  for (const int layers : {1, 48}) {
    const Finding finding = only_finding("attention_fallback", [&](Program& p, bool bad) {
      p.launch("flash_fwd_kernel", 100us, bad ? layers - 1 : layers);
      if (bad) {
        p.launch("sgemm", 400us, 2).launch("softmax", 200us).launch("mask", 50us);
      }
    });
    EXPECT_EQ(finding.headline, "Attention is no longer fused.");
    EXPECT_THAT(finding.symptoms, Contains("more_launches"));
  }
}

TEST(AttentionFallback, NamesBackEndsButNotAnotherKernelOfTheSame) {
  const auto exchanging = [](const std::string& kernel) -> Step {
    return [=](Program& p, bool bad) {
      p.launch(bad ? kernel : "flash_fwd_kernel", bad ? 300us : 100us);
    };
  };
  EXPECT_THAT(only_finding("attention_fallback", exchanging("fmha_cutlassF_f16")).summary,
              HasSubstr("from flash attention (2.00 ms) to memory-efficient attention (6.00 ms)"));
  only_finding("kernel_swap", exchanging("flash_fwd_splitkv_kernel"));
}

TEST(KernelSwap, IsSeenInOneLayerOfMany) {
  const Finding finding = only_finding("kernel_swap", [](Program& p, bool bad) {
    p.launch("nvjet_tst_128x128", 50us, bad ? 47 : 48)
        .launch("cutlass_80_simt_sgemm", 600us, bad ? 1 : 0);
  });
  EXPECT_THAT(finding.summary, HasSubstr("tensor cores"));
}

TEST(KernelSwap, IsNoLossOfFusionIfOneOfManyNewKernelsHasTheTime) {
  const Finding finding = only_finding("kernel_swap", [](Program& p, bool bad) {
    bad ? p.launch("radix_sort", 5us, 9).launch("indexing_backward_kernel<float, 4>", 900us)
        : p.launch("indexFuncLargeIndex", 60us);
  });
  EXPECT_THAT(finding.next_step, HasSubstr("index_select"));
}

TEST(KernelSwap, NamesDoublesAndMisalignmentAndLeavesALoopToMoreLaunches) {
  const auto exchanging = [](const std::string& kernel, int launches) -> Step {
    return [=](Program& p, bool bad) {
      bad ? p.launch(kernel, 800us / launches, launches) : p.launch("nvjet_tst_128x128", 100us);
    };
  };
  for (const char* kernel : {"sm90_xmma_gemm_f64f64", "cupy_multiply__complex128_complex64",
                             "regular_fft<64u, unsigned int, double>"}) {
    EXPECT_THAT(only_finding("kernel_swap", exchanging(kernel, 1)).summary,
                HasSubstr("compute in float64"));
  }
  EXPECT_THAT(
      only_finding("kernel_swap", exchanging("Kernel2<cutlass_75_tensorop_s1688gemm_tn_align1>", 1))
          .summary,
      HasSubstr("not aligned"));
  EXPECT_THAT(only_finding("more_launches", exchanging("gemv2T_kernel", 32)).next_step,
              HasSubstr("a loop"));
}

TEST(AddedSync, IsInferredFromReadsOnlyInJaxWhichMakesNoSuchCall) {
  const auto reading = [](const std::string& library) -> Step {
    return [=](Program& p, bool bad) {
      p.note("Library " + library + "=1.0").compute(500us).launch("fusion", 600us);
      if (bad) {
        p.copy(CopyKind::d2h, 4).compute(600us);
      }
    };
  };
  EXPECT_TRUE(only_finding("added_sync", reading("jax")).likely);
  EXPECT_THAT(rules_in(report_on(reading("torch"))), Not(Contains("added_sync")));
}

TEST(LayoutConversion, IsNamedOnlyWhereItIsMuchOfTheChange) {
  const auto converting = [](Nanos other_work) -> Step {
    return [=](Program& p, bool bad) {
      p.launch("xmma_fprop", 300us);
      if (bad) {
        p.launch("nchwToNhwcKernel", 60us, 2).launch("elementwise_add", other_work);
      }
    };
  };
  EXPECT_THAT(only_finding("layout_conversion", converting(5us)).next_step,
              HasSubstr("channels_last"));
  only_finding("more_launches", converting(2ms));
}

TEST(LargerShapes, TakeInTheProductThatWasExchanged) {
  const Finding finding = only_finding("larger_shapes", [](Program& p, bool bad) {
    const std::uint32_t scale = bad ? 2 : 1;
    const LaunchShape shape{{512 * scale, 1, 1}, {256, 1, 1}, 32};
    p.launch("layer_norm", 40us * scale, 1, shape).launch("gelu", 60us * scale, 1, shape);
    p.launch(bad ? "sgemm_wide" : "sgemm_narrow", 400us * scale);
  });
  EXPECT_THAT(finding.summary, HasSubstr("2 times the blocks"));
  EXPECT_THAT(finding.symptoms, Contains("kernel_swap"));
}

/// Three runs without a GPU, and an origin run that took as long.
Measurement sampled(double wall_time, std::vector<SourceLine> lines, std::vector<Stack> stacks) {
  Measurement run;
  run.runs = 3;
  run[{subjects::k_workload}].figures["wall_time"].samples.assign(3, wall_time);
  run.origins = Origins{.wall_time = wall_time,
                        .sample_period = 1e6,
                        .lines = std::move(lines),
                        .stacks = std::move(stacks)};
  return run;
}

/// The first finding for a program without a GPU that spent 100 ms more, as `cost` in that
/// operator.
Finding with_samples_of(const std::string& operator_name, const char* cost,
                        const std::string& text = "y = f(x)") {
  const auto side = [&](double added) {
    return sampled(
        50e6 + added, {{.file = "a.py", .line = 3, .function = "f", .text = text}},
        {{{0}, "aten::mm", {{costs::k_running, 50e6}}}, {{0}, operator_name, {{cost, added}}}});
  };
  return diagnosed(side(0), side(100e6)).findings.at(0);
}

TEST(HostSamples, TellConversionsAndWaitsFromOtherHostCode) {
  EXPECT_EQ(with_samples_of("", costs::k_running, "pickle.dump(state, file)").rule, "blocking_io");
  EXPECT_EQ(with_samples_of("aten::contiguous", costs::k_running).rule, "layout_conversion");
  EXPECT_THAT(with_samples_of("aten::sort", costs::k_running).summary,
              HasSubstr("is in aten::sort"));
  EXPECT_THAT(with_samples_of("", costs::k_blocked).summary, HasSubstr("blocked, not computing"));
  EXPECT_THAT(with_samples_of("", costs::k_running).next_step, HasSubstr("out of the loop"));
}

TEST(HostSamples, NameNoLineThatComputesForAWait) {
  const auto side = [](double more_asleep, double more_running) {
    return sampled(550e6 + more_asleep + more_running,
                   {{.file = "a.py", .line = 6, .function = "f", .text = "wait()"},
                    {.file = "a.py", .line = 7, .function = "f", .text = "add()"}},
                   {{{0}, "", {{costs::k_blocked, 500e6 + more_asleep}}},
                    {{1}, "", {{costs::k_running, 50e6 + more_running}}}});
  };
  const Finding finding = diagnosed(side(0, 0), side(130e6, 50e6)).findings.at(0);
  EXPECT_THAT(finding.summary, HasSubstr("blocked, not computing"));
  EXPECT_EQ(std::ranges::count(finding.sites, 7, &Site::line), 0);
}

TEST(HostSamples, NameANewLineThatSleepsOnlyAFewTimes) {
  const SourceLine old{.file = "a.py", .line = 6, .function = "f", .text = "add()"};
  const SourceLine added{
      .file = "a.py", .line = 7, .function = "f", .text = "wait()", .in_diff = true};
  const Stack computing{{0}, "", {{costs::k_running, 100e6}}};
  // Three visits of 7 ms.
  const Stack sleeping{{1}, "", {{costs::k_blocked, 21e6}, {costs::k_variance, 3 * 7e3 * 7e3}}};
  const WorkloadReport report = diagnosed(sampled(100e6, {old}, {computing}),
                                          sampled(121e6, {old, added}, {computing, sleeping}));
  EXPECT_THAT(report.findings.at(0).sites, testing::ElementsAre(testing::Field(&Site::line, 7)));
}

TEST(HostSamples, NameALineThatComputesThoughStartUpHidesThatInProcessorTime) {
  const auto side = [](double wall_time) {
    Measurement run =
        sampled(wall_time, {{.file = "a.py", .line = 7, .function = "f", .text = "add()"}},
                {{{0}, "", {{costs::k_running, wall_time}}}});
    run[{subjects::k_workload}].figures["cpu_time"].samples = {6e9, 7e9, 8e9};
    return run;
  };
  const Finding finding = diagnosed(side(100e6), side(800e6)).findings.at(0);
  EXPECT_EQ(finding.headline, "Host code takes longer.");
  EXPECT_THAT(finding.sites, testing::ElementsAre(testing::Field(&Site::line, 7)));
}

TEST(HostSamples, OfALibrarysThreadThatWaitsBesideTheUsersLineTakeNoShareFromIt) {
  const auto side = [](double own_wait, double library_wait) {
    return sampled(
        50e6 + library_wait,
        {{.file = "a.py", .line = 3, .function = "f", .text = "next(batches)"},
         {.file = "selectors.py", .line = 415, .function = "select", .in_library = true}},
        {{{0}, "", {{costs::k_running, 5e6}, {costs::k_blocked, own_wait}}},
         {{1}, "", {{costs::k_blocked, library_wait}}}});
  };
  const auto sites = [&](double own_wait) {
    return diagnosed(side(0, 0), side(own_wait, 400e6)).findings.at(0).sites;
  };
  const std::vector<Site> echoed = sites(400e6);
  ASSERT_EQ(echoed.size(), 1U);
  EXPECT_EQ(echoed[0].file, "a.py");
  EXPECT_EQ(echoed[0].added_time, 400e6);
  EXPECT_EQ(sites(50e6).at(0).file, "selectors.py");
}

TEST(SlowerKernel, NeverCallsRegistersUnchangedThatRoseInALighterShape) {
  const Finding finding = only_finding("slower_kernel", [](Program& p, bool bad) {
    p.launch("softmax", 500us, 1, {{64, 1, 1}, {128, 1, 1}, 22});
    p.launch("softmax", bad ? 400us : 100us, 1, {{8, 1, 1}, {128, 1, 1}, bad ? 44U : 22U});
  });
  EXPECT_THAT(finding.summary,
              AllOf(HasSubstr("registers went from 22 to 22-44"), Not(HasSubstr("as before"))));
}

}  // namespace
}  // namespace perfgate::test
