// Times all that a gate does for one run of many parts, from the shared folder to the reports.
// With $MANY_RANKS_OUT, the last reports stay in that folder.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <random>

#include "framework/diagnosis/diagnose.hpp"
#include "framework/gate/judge.hpp"
#include "framework/pipeline/output_folder.hpp"
#include "framework/runner/nodes/join.hpp"
#include "framework/runner/nodes/summary.hpp"
#include "framework/sampling/measurement_builder.hpp"
#include "tests/bench/peak_memory.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::bench {
namespace {

using namespace std::chrono_literals;

constexpr int k_steps = 200;
constexpr int k_buckets = 20;
constexpr int k_kernels_in_bucket = 25;
constexpr Nanos k_kernel_time = 20us;
constexpr Nanos k_transfer_time = 200us;

/// Data-parallel training with 500 different kernels and 20 all-reduces a step. The rank's own
/// kernels take `own` longer before each all-reduce, and those of the slowest rank `slowest`.
Trace trace_of_rank(Nanos own, Nanos slowest) {
  test::TraceBuilder builder;
  builder.rank(0);
  Nanos now = 1s;
  const auto run = [&](const std::string& kernel, Nanos time) {
    builder.launch(kernel, now, now + 1us, now + time);
    now += time;
  };
  for (int step = 0; step < k_steps; ++step) {
    const Nanos start = now;
    for (int bucket = 0; bucket < k_buckets; ++bucket) {
      for (int kernel = 0; kernel < k_kernels_in_bucket; ++kernel) {
        run(fmt::format("void at::native::layer_{}_kernel_{}<{:x>150}>(float*)", bucket, kernel,
                        ""),
            k_kernel_time + (kernel == 0 ? own : 0ns));
      }
      run("ncclDevKernel_AllReduce_Sum_f32_RING_LL", k_transfer_time + slowest - own);
    }
    builder.range(fmt::format("ProfilerStep#{}", step), start, now);
  }
  return builder.build();
}

int straggler_among(int ranks) {
  return ranks * 2 / 3;
}

/// One part for each rank, which is the most work for the gate. Eight make a node.
void hand_over(const Gathering& gathering, Order order, int ranks, Nanos delay) {
  order.run = gathering.run();
  const Part usual = summarise_part(order, trace_of_rank(0ns, delay));
  const Part slow = summarise_part(order, trace_of_rank(delay, delay));
  const RunFolder folder(gathering.folder());
  std::minstd_rand random;
  for (int rank = 0; rank < ranks; ++rank) {
    Part part = rank == straggler_among(ranks) ? slow : usual;
    part.gpus = {fmt::format("GPU-{}", rank)};
    part.ranks.at(0).seat.rank = rank;
    const Nanos clock = random() % 1000 * 1s;
    for (auto& [kind, time] : part.ranks[0].collectives) {
      time = {time.start + clock + Nanos(random() % 3000),
              time.end + clock + Nanos(random() % 3000)};
    }
    const std::string id = unique_id();
    RunFolder::put(
        folder.file(id, RunFolder::Step::arrived),
        pack(Arrival{order.run, fmt::format("node{}", rank / 8), Numbering{"", rank, ranks}}));
    RunFolder::put(folder.file(id, RunFolder::Step::done), pack(part));
  }
}

Measurement gather(Gathering& gathering) {
  MeasurementBuilder builder;
  builder.add(RunKind::traced, join_parts(gathering.run(), gathering.close(true)).sample);
  Measurement measurement = builder.build();
  measurement.suite = measurement.workload = "train";
  measurement.window = "steps";
  return measurement;
}

void many_ranks(benchmark::State& state) {
  const auto ranks = static_cast<int>(state.range(0));
  Order order;
  // Such a workload needs no light runs for its verdict.
  order.workload.source = Source::traces;
  order.workload.window = parse_window("steps");
  order.workload.budgets = {{.metric = "step_time", .max_increase = Allowance{0.05}}};
  const TemporaryFolder folder;
  const char* kept = std::getenv("MANY_RANKS_OUT");
  const Path out = kept != nullptr ? kept : folder.path() / "out";
  Gathering before(folder.path(), order);
  hand_over(before, order, ranks, 0ns);
  const Measurement baseline = gather(before);
  Gathering gathering(folder.path(), order);
  hand_over(gathering, order, ranks, 300us);
  forget_peak_memory();
  for ([[maybe_unused]] auto iteration : state) {
    const Measurement run = gather(gathering);
    const Diff diff(&baseline, run);
    WorkloadReport workload = judge(order.workload.budgets, diff, {});
    diagnose(workload, diff);
    const OutputFolder results(out, [](const auto&) {});
    results.write_measurements({&run, 1});
    results.write_reports(report_of({std::move(workload)}));
  }
  state.counters["peak_MB"] = peak_memory() / 1e6;
  const std::string comment = read_file(out / "report.md");
  state.counters["comment_kB"] = static_cast<double>(comment.size()) / 1e3;
  const int straggler = straggler_among(ranks);
  if (comment.find(fmt::format("rank {} on node{}", straggler, straggler / 8)) ==
      std::string::npos) {
    state.SkipWithError("the report does not name the straggler");
  }
}

}  // namespace
}  // namespace perfgate::bench

int main(int argc, char** argv) {
  benchmark::RegisterBenchmark("many_ranks", perfgate::bench::many_ranks)
      ->RangeMultiplier(4)
      ->Range(64, 4096)
      ->Iterations(1)
      ->Unit(benchmark::kMillisecond);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
