#include <functional>
#include <map>

#include "framework/base/text.hpp"
#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/files.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

/// Gates on recordings with stacks of `train.py`, in a git repository.
class RecordedSites : public RecordedTest {
 protected:
  /// One run of a program, whose GPU does each thing as soon as it is asked.
  struct Run {
    /// The frame of the line of `train.py` that holds `text`.
    StackNode at(const std::string& function, const std::string& text) const {
      const auto line = 1 + std::ranges::count(source.substr(0, source.find(text)), '\n');
      return in_frame(function, file, static_cast<std::uint32_t>(line));
    }
    void launch(const std::vector<StackNode>& stack, const char* kernel, Nanos time) {
      builder.stack(stack).launch(kernel, now, now + 1ns, now + 1ns + time);
      now += time;
    }
    void read_back(const std::vector<StackNode>& stack) {
      builder.stack(stack).call("cudaStreamSynchronize", now, now + 90us);
      now += 100us;
    }
    void work(const std::vector<StackNode>& stack, Nanos time) {
      builder.stack(stack);
      for (const Nanos end = now + time; now < end; now += 1ms) {
        builder.running(now, now + 1ms);
      }
    }

    std::string source;
    std::string file;
    TraceBuilder builder;
    Nanos now{};
  };

  static constexpr const char* k_source = R"(def record(loss):
    return loss.detach()

def forward(x):
    size = 4
    return linear(x, size)

def step():
    prepare()
    loss = forward(x)
    record(loss)
    update()
)";

  RecordedSites() { suite("budgets.wall_time = { max_increase = '5%' }"); }

  void suite(const std::string& keys) const {
    box.write("s.toml", "[[workload]]\nname = 'w'\ntraces = 'w/*'\n" + keys + "\n");
  }

  /// A step of two modules, with the second's kernel taking `time` in each pass.
  static void usual_step(Run& run, Nanos time = 200us) {
    for (const auto& [module, own] : {std::pair("h.0.mlp", Nanos(200us)), {"h.1.mlp", time}}) {
      std::vector stack{run.at("step", "loss = "), in_module(module), run.at("forward", "linear("),
                        in_operator("aten::linear")};
      run.launch(stack, "gemm", own);
      stack.push_back(in_operator("AddmmBackward0"));
      run.launch(stack, "gemm", own);
    }
  }

  void record_steps(const std::string& source, const std::function<void(Run&)>& step,
                    int steps = 20) const {
    box.write("train.py", source);
    Run run{source, box / "train.py"};
    for (int i = 0; i < steps; ++i) {
      step(run);
      run.launch({run.at("step", "update()")}, "adam", 100us);
    }
    record("w", std::vector(3, run.builder.build()));
  }

  void bless(const std::function<void(Run&)>& step = [](Run& run) { usual_step(run); }) const {
    record_steps(k_source, step);
    ASSERT_THAT(
        box.sh("git init -q && git add train.py && git commit -qm c && perfgate bless s.toml"),
        Exits(0));
  }

  nlohmann::json failed_finding() const {
    const Outcome gate = box.sh("perfgate run s.toml");
    EXPECT_THAT(gate, Exits(1));
    return box.workload().at("findings").at(0);
  }

  void record_item() const {
    record_steps("# One.\n# Two.\n" + replace_all(k_source, "detach", "item"), [](Run& run) {
      usual_step(run);
      run.read_back(
          {run.at("step", "  record("), run.at("record", "item"), in_operator("aten::item")});
    });
  }
};

TEST_F(RecordedSites, ANewSyncIsNamedThoughEveryLineMoved) {
  bless();
  record_item();
  const nlohmann::json finding = failed_finding();
  EXPECT_EQ(finding.at("rule"), "added_sync");
  ASSERT_EQ(finding.at("sites").size(), 1);
  const nlohmann::json site = finding.at("sites").at(0);
  EXPECT_EQ(site.at("function"), "record");
  EXPECT_EQ(site.at("operator"), "aten::item");
  EXPECT_EQ(site.at("callers").at(0).at("line"), 13);
  EXPECT_LE(site.at("added_ns"), 2e6);
  EXPECT_LE(site.at("share"), finding.at("share"));
  EXPECT_THAT(finding.at("summary").get<std::string>(),
              HasSubstr("train.py:4, changed here, calls .item() "));
}

TEST_F(RecordedSites, AChangeIsKnownWithoutTheBaselinesCommit) {
  bless();
  record_item();
  std::filesystem::remove_all(box / ".git");
  EXPECT_EQ(failed_finding().at("sites").at(0).at("in_diff"), true);
}

TEST_F(RecordedSites, ANewCallIsBlamedRatherThanTheOldLineThatItReaches) {
  bless();
  record_steps(std::string(k_source) + "    validate()\n", [](Run& run) {
    usual_step(run);
    run.launch({run.at("step", "validate"), run.at("forward", "linear(")}, "gemm", 300us);
  });
  const nlohmann::json site = failed_finding().at("sites").at(0);
  EXPECT_EQ(site.at("text"), "validate()");
  EXPECT_EQ(site.at("shows_at").at("line"), 6);
}

TEST_F(RecordedSites, ALostGraphIsPutDownToTheLineThatRunsInItsPlace) {
  const std::string source = std::string(k_source) + "    replay() if fits else (\n    eager())\n";
  const auto step = [](bool replays) {
    return [=](Run& run) {
      usual_step(run);
      if (replays) {
        run.builder.stack({run.at("step", "replay")}).call("cuGraphLaunch", run.now, run.now + 1ns);
        run.builder.kernel("k", run.now + 1ns, run.now + 50us);
        run.now += 50us;
      }
      for (int i = 0; !replays && i < 10; ++i, run.now += 30us) {
        run.launch({run.at("step", "eager"), run.at("forward", "linear(")}, "k", 5us);
      }
    };
  };
  record_steps(source, step(true));
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  record_steps(source, step(false));
  EXPECT_EQ(failed_finding().at("rule"), "lost_graph");
  EXPECT_EQ(box.workload().at("findings").at(0).at("sites").at(0).at("text"), "eager())");
}

TEST_F(RecordedSites, ACachingAllocatorsChurnIsPutDownToTheLineThatEmptiesIt) {
  const auto step = [](bool empties) {
    return [=](Run& run) {
      run.builder.tensors(1000, run.now);
      usual_step(run);
      for (const auto& [line, call] :
           {std::pair("record(loss)\n", "cuMemFree"), {"  prepare", "cuMemAlloc"}}) {
        if (empties) {
          run.builder.stack({run.at("step", line)}).call(call, run.now, run.now + 200us);
          run.now += 200us;
        }
      }
    };
  };
  bless(step(false));
  record_steps(k_source, step(true));
  EXPECT_EQ(failed_finding().at("sites").at(0).at("text"), "record(loss)");
}

TEST_F(RecordedSites, ASlowerKernelIsPutDownToItsModuleAndNotToTheSyncThatWaitsForIt) {
  const auto step = [](Nanos time) {
    return [time](Run& run) {
      const Nanos start = run.now;
      usual_step(run, time);
      run.builder.stack({run.at("step", "  record(")})
          .call("cudaStreamSynchronize", start, run.now)
          .running(start, run.now);
    };
  };
  bless(step(200us));
  record_steps(replace_all(k_source, "= 4", "= 8"), step(500us));
  const nlohmann::json sites = failed_finding().at("sites");
  ASSERT_EQ(sites.size(), 1);
  EXPECT_EQ(sites[0].at("line"), 6);
  EXPECT_EQ(sites[0].at("in_diff"), false);
  EXPECT_EQ(sites[0].at("module"), "h.1.mlp");
  EXPECT_THAT(box.read("perfgate-out/report.md"),
              HasSubstr("launches slower GPU work, in the module `h.1.mlp`: 12"));
  EXPECT_EQ(sites[0].at("changed").at("text"), "size = 8");
  EXPECT_EQ(sites[0].at("added_ns"), 20 * 2 * 300e3);
  const nlohmann::json heaviest = box.workload().at("stacks").at("gpu").at(0);
  EXPECT_EQ(heaviest.at("baseline_ns"), 20 * 800e3);
  EXPECT_EQ(heaviest.at("current_ns"), 20 * 1400e3);
}

TEST_F(RecordedSites, ALineClaimsNoMoreThanWasMeasuredIfOtherKernelsGotFaster) {
  const auto step = [](Nanos first, Nanos second) {
    return [=](Run& run) {
      run.launch({run.at("step", "prepare")}, "norm", first);
      run.launch({run.at("step", "loss = ")}, "gemm", second);
    };
  };
  bless(step(500us, 500us));
  record_steps(k_source, step(300us, 1500us));
  EXPECT_LE(failed_finding().at("sites").at(0).at("added_ns"), 20 * 800e3 + 1e3);
}

TEST_F(RecordedSites, HostCodeIsNamedOnlyIfItSlowedMoreThanTheRest) {
  const auto step = [](Nanos preparing, Nanos recording) {
    return [=](Run& run) {
      usual_step(run);
      run.work({run.at("step", "prepare")}, preparing);
      run.work({run.at("step", "  record(")}, recording);
    };
  };
  bless(step(20ms, 10ms));
  record_steps(k_source, step(30ms, 15ms));
  EXPECT_THAT(failed_finding().at("sites"), IsEmpty());
  record_steps(k_source, step(20ms, 25ms));
  const nlohmann::json sites = failed_finding().at("sites");
  ASSERT_EQ(sites.size(), 1);
  EXPECT_EQ(sites[0].at("line"), 11);
}

TEST_F(RecordedSites, ANewLineIsNamedThoughNoiseLeavesTheGateUndecided) {
  const auto record_noisily = [&](const std::string& source, Nanos extra) {
    box.write("train.py", source);
    std::vector<Trace> runs;
    for (const Nanos preparing : {20ms, 12ms, 28ms}) {
      Run run{source, box / "train.py"};
      for (int step = 0; step < 20; ++step) {
        usual_step(run);
        run.work({run.at("step", "prepare")}, preparing);
        run.work({run.at("step", "describe")}, extra);
        run.launch({run.at("step", "update()")}, "adam", 100us);
      }
      runs.push_back(run.builder.build());
    }
    record("w", runs);
  };
  record_noisily(k_source, 0ms);
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));

  record_noisily(std::string(k_source) + "    describe()\n", 4ms);
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(4));
  const nlohmann::json finding = box.workload().at("findings").at(0);
  EXPECT_EQ(finding.at("likely"), true);
  EXPECT_EQ(finding.at("sites").at(0).at("text"), "describe()");
}

TEST_F(RecordedSites, ALibrarysDecoratorIsNotNamedAsWhatALineCalls) {
  const auto summary_with = [&](const std::string& callee) {
    const auto step = [&](Nanos time) {
      return [=](Run& run) {
        usual_step(run);
        run.work({run.at("step", "loss = ")}, 10ms);
        run.work({run.at("step", "prepare"), in_frame(callee, "/lib/site-packages/a.py", 1)}, time);
      };
    };
    record_steps(k_source, step(5ms));
    EXPECT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
    record_steps(k_source, step(25ms));
    return failed_finding().at("sites").at(0).at("summary").get<std::string>();
  };
  EXPECT_THAT(summary_with("prepare"), HasSubstr("takes longer in prepare()"));
  EXPECT_THAT(summary_with("_use_grad"), testing::Not(HasSubstr("_use_grad")));
}

TEST_F(RecordedSites, ALoaderWithoutWorkersIsBlamedOnlyForWhatIsInItsWaits) {
  const auto step = [](Nanos loading, Nanos computing) {
    return [=](Run& run) {
      run.builder.range("DataLoader.__next__", run.now, run.now + loading)
          .own_mark("DataLoader num_workers=0 site=train.py:9", run.now);
      run.work({run.at("step", "prepare")}, loading);
      run.work({run.at("step", "  record(")}, computing);
      run.work({run.at("step", "loss = ")}, 10ms);
    };
  };
  bless(step(2ms, 2ms));
  record_steps(k_source, step(12ms, 16ms));
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(1));
  std::map<std::string, nlohmann::json> lines;
  for (const nlohmann::json& finding :
       box.workload()["findings"].get<std::vector<nlohmann::json>>()) {
    lines[finding.at("rule")] = finding.at("sites").at(0).at("text");
  }
  EXPECT_EQ(lines["data_loading_stall"], "prepare()");
}

TEST_F(RecordedSites, ASlowerRangeOfAPacedLoopHasItsLineAndNoShare) {
  const auto frame = [](Nanos working) {
    return [=](Run& run) {
      const Nanos next = run.now + 30ms;
      run.builder.range("detect", run.now, run.now + working);
      run.work({run.at("step", "prepare")}, working);
      run.now = next;
    };
  };
  suite("ranges.detect.wall_time_p50 = { max_increase = '25%' }");
  bless(frame(4ms));
  record_steps(k_source, frame(12ms));
  const nlohmann::json finding = failed_finding();
  EXPECT_EQ(finding.at("rule"), "host_slowdown");
  EXPECT_TRUE(finding.at("share").is_null());
  EXPECT_EQ(finding.at("sites").at(0).at("text"), "prepare()");
}

TEST_F(RecordedSites, TimeThatLateSamplesMayHaveMisplacedNamesNoLine) {
  const auto step = [](bool is_late) {
    return [=](Run& run) {
      usual_step(run);
      run.work({run.at("step", "loss = ")}, 10ms);
      run.work({run.at("step", "prepare")}, is_late ? 1ms : 12ms);
      const Nanos sleep = is_late ? 14ms : 5ms;
      run.builder.stack({run.at("step", "  record(")}).blocked(run.now, run.now + sleep);
      run.now += sleep + (is_late ? 0ms : 3ms);
    };
  };
  bless(step(true));
  record_steps(k_source, step(false));
  EXPECT_THAT(failed_finding().at("sites"), IsEmpty());
}

TEST_F(RecordedSites, ABaselineWithoutOriginsLeavesTheVerdictAndSaysSo) {
  suite("locate = false\nbudgets.wall_time = { max_increase = '5%' }");
  bless();
  EXPECT_FALSE(box.json(k_baseline).contains("origins"));
  record_item();
  EXPECT_THAT(failed_finding().at("sites"), IsEmpty());
  EXPECT_FALSE(box.workload().contains("why_no_origins"));
  suite("budgets.wall_time = { max_increase = '5%' }");
  EXPECT_THAT(failed_finding().at("sites"), IsEmpty());
  EXPECT_THAT(box.workload().value("why_no_origins", ""), HasSubstr("stored without origins"));
}

TEST_F(RecordedSites, SurviveAMergeAndABlessingOfItsRuns) {
  bless();
  record_item();
  EXPECT_THAT(box.sh("perfgate run s.toml --shard 1/1 --out one; perfgate merge one"), Exits(1));
  EXPECT_EQ(box.workload().at("findings").at(0).at("sites").at(0).at("line"), 4);
  ASSERT_THAT(box.sh("perfgate bless"), Exits(0));
  EXPECT_THAT(box.read(k_baseline), HasSubstr("loss.item()"));
}

TEST_F(RecordedSites, AModulesBudgetHasItsBackwardWork) {
  suite(
      "modules.'h.*'.kernel_count = { max = 80 }\n[workload.modules.'h.*.mlp']\neach = true\n"
      "kernel_time = { max_increase = '5%' }");
  bless();
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(0));
  EXPECT_EQ(box.check("kernel_count", "module:h.*").at("current"), 80);
  record_steps(k_source, [](Run& run) { usual_step(run, 300us); });
  EXPECT_EQ(failed_finding().at("sites").at(0).at("module"), "h.1.mlp");
  EXPECT_EQ(box.check("kernel_time", "module:h.0.mlp").at("verdict"), "passed");
  const nlohmann::json check = box.check("kernel_time", "module:h.1.mlp");
  EXPECT_EQ(check.at("verdict"), "regressed");
  EXPECT_EQ(check.at("current"), 20 * 600e3);
}

TEST_F(RecordedSites, LinesAndModulesAreComparedPerStep) {
  suite("window = 'steps'\nskip_steps = 1\nmodules.'h.*'.kernel_time = { max_increase = '5%' }");
  const auto step = [](Nanos time) {
    return [time](Run& run) {
      usual_step(run, time);
      run.builder.range("Optimizer.step", run.now, run.now + 1us);
    };
  };
  bless(step(200us));
  record_steps(k_source, step(200us), 42);
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(0));
  record_steps(k_source, step(300us), 42);
  const nlohmann::json sites = failed_finding().at("sites");
  ASSERT_EQ(sites.size(), 1);
  EXPECT_NEAR(sites[0].at("added_ns"), 40 * 200e3, 1e3);
  EXPECT_EQ(sites[0].at("module"), "h.1.mlp");
}

TEST_F(RecordedSites, AModuleThatCannotBeMeasuredIsNoPass) {
  suite("modules.'h.0.mpl'.kernel_time = { max = '1 s' }");
  record_steps(k_source, [](Run& run) { usual_step(run); });
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(3));
  EXPECT_THAT(box.check("kernel_time", "module:h.0.mpl").value("note", ""),
              HasSubstr("did you mean 'h.0.mlp'"));
  record_times("w", {100, 100, 100});
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(3));
  EXPECT_THAT(box.check("kernel_time", "module:h.0.mpl").value("note", ""), HasSubstr("no stacks"));
}

TEST_F(RecordedSites, StatsListLinesAndModules) {
  record_steps(k_source, [](Run& run) { usual_step(run, 300us); });
  ASSERT_THAT(box.sh("perfgate stats w/1.trace --report sites,modules --format json > s.json"),
              Exits(0));
  const nlohmann::json stats = box.json("s.json");
  const nlohmann::json line = stats.at("sites").at(0);
  EXPECT_EQ(line.at("file"), "train.py");
  EXPECT_EQ(line.at("line"), 6);
  EXPECT_EQ(line.at("gpu_ns"), 20 * 1000e3);
  EXPECT_FALSE(line.contains("running_ns"));
  EXPECT_EQ(stats.at("modules").at(0).at("module"), "h");
  EXPECT_EQ(stats.at("modules").at(1).at("gpu_ns"), 20 * 600e3);
}

}  // namespace
}  // namespace perfgate::test
