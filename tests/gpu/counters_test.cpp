#include <gmock/gmock.h>

#include <cstdio>

#include "framework/base/text.hpp"
#include "framework/sampling/counter_sample.hpp"
#include "framework/trace/validity.hpp"
#include "tests/gpu/gpu_test.hpp"

namespace perfgate::test {
namespace {

using GpuCounters = GpuTest;
using GpuTorchCounters = TorchTest;
using testing::HasSubstr;
using testing::Not;

CounterEstimate estimate_of(const Trace& trace, std::string_view counter,
                            std::string_view window = "all") {
  return estimate_counters(valid_window(trace, parse_window(window))).at(std::string(counter));
}

/// A counter of ours, and what Nsight Compute calls it.
struct Twin {
  const char* ours;
  const char* theirs;
  double scale;
  double tolerance;
};
constexpr auto k_twins = std::to_array<Twin>({
    {"instructions", "smsp__inst_executed.sum", 1, 0},
    {"achieved_occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active", 100, 0.02},
    {"gld_transactions", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", 1, 0.02},
    {"gst_transactions", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", 1, 0.02},
    {"tex_cache_transactions", "l1tex__t_sectors.sum", 1, 0.02},
    {"gld_efficiency", "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.pct", 100, 0.02},
    {"gst_efficiency", "smsp__sass_average_data_bytes_per_sector_mem_global_op_st.pct", 100, 0.02},
    {"branch_efficiency", "smsp__sass_average_branch_targets_threads_uniform.pct", 100, 0.02},
    {"gld_throughput", "l1tex__t_bytes_pipe_lsu_mem_global_op_ld.sum.per_second", 1, 0.05},
    {"gst_throughput", "l1tex__t_bytes_pipe_lsu_mem_global_op_st.sum.per_second", 1, 0.05},
});

/// The last field of the row of ncu's CSV that has `metric`.
double figure_in(std::string_view csv, std::string_view metric) {
  csv.remove_prefix(csv.find('"' + std::string(metric) + '"'));
  const std::string_view row = csv.substr(0, csv.find("\"\n"));
  return std::stod(replace_all(row.substr(row.rfind('"') + 1), ",", ""));
}

TEST_F(GpuCounters, AgreeWithNsightCompute) {
  if (box.sh("command -v ncu").code != 0) {
    GTEST_SKIP() << "ncu is not installed";
  }
  std::string metrics;
  for (const Twin& twin : k_twins) {
    metrics.append(metrics.empty() ? " --metrics " : ",").append(twin.theirs);
  }
  for (const std::string method : {"strided", "modulo"}) {
    const std::string command = "$PERFGATE_EXAMPLES/reduce " + method;
    const Outcome ncu =
        box.sh(std::string("ncu --clock-control none --csv --print-units base -s 1 -c 1")
                   .append(metrics)
                   .append(" ")
                   .append(command));
    ASSERT_EQ(ncu.code, 0) << ncu;
    const Trace trace = profile(command, "--metrics all --window nvtx:measure");
    for (const Twin& twin : k_twins) {
      const double ours =
          twin.scale *
          estimate_of(trace, twin.ours, "nvtx:measure").per_launch(*find_counter(twin.ours));
      const double theirs = figure_in(ncu.out, twin.theirs);
      std::printf("%-8s %-23s %16.2f by perfgate, %16.2f by ncu\n", method.c_str(), twin.ours, ours,
                  theirs);
      EXPECT_NEAR(ours, theirs, twin.tolerance * theirs) << twin.ours;
    }
  }
}

TEST_F(GpuCounters, EachSlowerKernelIsExplainedByItsOwnCounter) {
  const std::string suite =
      " $SOURCE/suites/counters.toml --only reduce --only uncoalesced --only bank_conflicts";
  ASSERT_EQ(show("perfgate bless" + suite), 0);
  EXPECT_EQ(show("VARIANT=bad REDUCTION=modulo perfgate run" + suite), 1);
  const nlohmann::json report = box.json("perfgate-out/report.json");
  std::map<std::string, std::string> findings;
  for (const nlohmann::json& workload : report["workloads"]) {
    findings[workload["name"]] = workload["findings"].at(0)["summary"];
  }
  EXPECT_THAT(findings["reduce"], testing::ContainsRegex("instructions went from .* .1.8 times"));
  EXPECT_THAT(findings["reduce"], Not(HasSubstr("conflicts")));
  EXPECT_THAT(findings["uncoalesced"], HasSubstr("gld_efficiency went from 100.0% to 12.5%"));
  EXPECT_THAT(findings["bank_conflicts"], HasSubstr("shared_bank_conflicts went from"));
}

TEST_F(GpuCounters, GateAtATenthOfAPercentOnABusyGpu) {
  box.write("s.toml", R"([[workload]]
name = "w"
command = ["cuda_workload", "compute", "${PERCENT:-100}"]
runs = 2
budgets.instructions.max_increase = "0.1%")");
  ASSERT_EQ(show("perfgate bless s.toml"), 0);
  EXPECT_EQ(show("cuda_workload spin 30 >/dev/null & sleep 1; perfgate run --strict s.toml; "
                 "code=$?; kill $!; exit $code"),
            0);
  EXPECT_EQ(box.check("instructions")["current"], box.check("instructions")["baseline"]);
  EXPECT_EQ(show("PERCENT=101 perfgate run s.toml"), 1);
}

TEST_F(GpuCounters, LeaveGraphsAloneAndGiveNoTotalWithoutThem) {
  EXPECT_EQ(show("perfgate profile --metrics instructions -- cuda_workload replays"), 0);
  EXPECT_THAT(
      estimate_of(profile("cuda_workload replays", "--metrics instructions"), "instructions")
          .why_none,
      HasSubstr("CUDA graphs"));
}

TEST_F(GpuCounters, NameAnUnknownCounter) {
  const Outcome outcome = box.sh(
      "perfgate profile --metrics instructions,sm__nonsense.sum -- $PERFGATE_EXAMPLES/reduce");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("has no counter 'sm__nonsense.sum'"));
  EXPECT_THAT(outcome.out, HasSubstr("sum 16761510.0"));
}

TEST_F(GpuCounters, EndAReplayThatNeverWould) {
  const Outcome outcome = box.sh(
      "PERFGATE_COUNTER_DEADLINE=2 perfgate profile --metrics all -- cuda_workload handshake");
  EXPECT_NE(outcome.code, 0);
  EXPECT_THAT(outcome.err, HasSubstr("profiling a launch of await_host did not end within 2 s"));
}

TEST_F(GpuTorchCounters, GateOnInstructionsAndLeaveTheResultAsItIs) {
  // The count is the same in each run, so one will do.
  box.sh(
      "sed -e 's/^runs = .*/runs = 1\\nwarmup = 0/' -e \"s|[.][.]/examples|$SOURCE/examples|\" "
      "$SOURCE/suites/counters.toml > counters.toml");
  const std::string suite = " counters.toml --only more_instructions";
  ASSERT_EQ(show("perfgate bless" + suite), 0);
  EXPECT_EQ(show("perfgate run --strict" + suite), 0);
  const std::string logs = "perfgate-out/logs/counters/more_instructions/";
  const Outcome bare = box.sh("python3 $SOURCE/examples/regressions/more_instructions.py good");
  ASSERT_THAT(bare.out, HasSubstr("weights "));
  EXPECT_THAT(box.read(logs + "counters-1.log"), HasSubstr(bare.out));
  EXPECT_EQ(show("VARIANT=bad perfgate run" + suite), 1);
}

}  // namespace
}  // namespace perfgate::test
