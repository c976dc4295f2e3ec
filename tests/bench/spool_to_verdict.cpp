// Times all that a gate does for one traced run, from reading its spool to writing the reports.

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <map>

#include "framework/diagnosis/diagnose.hpp"
#include "framework/formats/spool/spool.hpp"
#include "framework/gate/judge.hpp"
#include "framework/pipeline/output_folder.hpp"
#include "framework/sampling/measurement_builder.hpp"
#include "framework/sampling/sampler.hpp"
#include "framework/system/file_pattern.hpp"
#include "tests/bench/peak_memory.hpp"
#include "tests/bench/synthetic_spool.hpp"

namespace perfgate::bench {
namespace {

struct Terms {
  Window window;
  std::vector<Budget> budgets;
};

Terms scoped(std::string_view window) {
  Terms terms{parse_window(window)};
  for (const char* metric : {"kernel_time", "wall_time", "sync_count"}) {
    terms.budgets.push_back({.metric = metric, .max_increase = Allowance{0.03}});
  }
  terms.budgets.push_back({.metric = "kernel_time",
                           .scope = {Scope::Kind::kernel, "*gemm*"},
                           .max_increase = Allowance{0.03}});
  return terms;
}

Trace read_trace(const SyntheticSpool& spool) {
  Trace trace = read_spool(spool.folder.path(), spool.lifetime.end);
  trace.usage.lifetime = spool.lifetime;
  trace.captured = {Activity::process, Activity::ranges, Activity::kernels,
                    Activity::copies,  Activity::calls,  Activity::memory};
  return trace;
}

Measurement measure(const Trace& trace, const Terms& terms) {
  Workload workload;
  workload.window = terms.window;
  workload.budgets = terms.budgets;
  MeasurementBuilder builder;
  builder.add(RunKind::traced, Sampler(workload, {}).sample(RunKind::traced, trace));
  return builder.build();
}

/// The same program with faster kernels and no synchronisation, so that there is much to explain.
Measurement better_baseline(const SyntheticSpool& spool, const Terms& terms) {
  Trace trace = read_trace(spool);
  for (Kernel& kernel : trace.kernels) {
    kernel.time.end -= kernel.time.duration() / 4;
  }
  for (Span& call : trace.calls) {
    call.kind = call.kind == SpanKind::sync ? SpanKind::call : call.kind;
  }
  finish(trace);
  return measure(trace, terms);
}

/// Splits processor time among stages, for machines where no profiler can be installed.
class Stages {
 public:
  void start() { last_ = usage(); }

  /// Gives `stage` the time since the last call. Linux's time counts again under "linux".
  void end(const std::string& stage) {
    const Usage now = usage();
    nanoseconds_[stage] += now.total - last_.total;
    nanoseconds_["linux"] += now.system - last_.system;
    last_ = now;
  }

  const std::map<std::string, double>& nanoseconds() const { return nanoseconds_; }

 private:
  struct Usage {
    double total = 0;
    double system = 0;
  };

  static Usage usage() {
    rusage used{};
    getrusage(RUSAGE_SELF, &used);
    const auto length = [](const timeval& time) {
      return 1e9 * static_cast<double>(time.tv_sec) + 1e3 * static_cast<double>(time.tv_usec);
    };
    return {length(used.ru_utime) + length(used.ru_stime), length(used.ru_stime)};
  }

  Usage last_;
  std::map<std::string, double> nanoseconds_;
};

/// The steps of `gate_against_store` and `run_gate` that follow the workload's exit.
Report gate(const SyntheticSpool& spool, const Terms& terms, const Measurement& baseline,
            const Path& out, Stages& stages) {
  stages.start();
  const Measurement run = [&] {
    const Trace trace = read_trace(spool);
    stages.end("read");
    return measure(trace, terms);
  }();
  stages.end("measure");
  benchmark::DoNotOptimize(check_budgets(terms.budgets, {&baseline, run}, {.last_look = false}));
  const Diff diff(&baseline, run);
  WorkloadReport workload = judge(terms.budgets, diff, {});
  diagnose(workload, diff);
  Report report = report_of({std::move(workload)});
  const OutputFolder folder(out, [](const auto&) {});
  folder.write_measurements({&run, 1});
  folder.write_reports(report);
  stages.end("report");
  return report;
}

/// Equal for two builds that come to the same results.
std::string digest_of(const Path& out) {
  std::string text;
  for (const Path& file : matching_files(out, "*")) {
    text += read_file(file);
  }
  return fmt::format("{:08x}", static_cast<std::uint32_t>(std::hash<std::string>()(text)));
}

void spool_to_verdict(benchmark::State& state, Program program, const Terms& terms) {
  const SyntheticSpool spool(program, state.range(0));
  const Measurement baseline = better_baseline(spool, terms);
  const TemporaryFolder out;
  double memory = 0;
  Stages stages;
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    forget_peak_memory();
    const double before = peak_memory();
    state.ResumeTiming();
    const WorkloadReport report =
        gate(spool, terms, baseline, out.path(), stages).workloads.front();
    memory = std::max(memory, peak_memory() - before);
    if (exit_code(report, false) == ExitCode::passed || report.findings.empty() ||
        !report.illustration.excerpt) {
      state.SkipWithError("the gate did not find, explain and draw the regression");
      return;
    }
  }
  const auto records = static_cast<double>(spool.records);
  state.counters["records"] = {records, benchmark::Counter::kIsIterationInvariantRate};
  state.counters["resident_each"] = memory / records;
  state.counters["spooled_each"] = static_cast<double>(spool.bytes) / records;
  for (const auto& [stage, nanoseconds] : stages.nanoseconds()) {
    state.counters[stage + "_ns"] = {nanoseconds / records, benchmark::Counter::kAvgIterations};
  }
  state.SetLabel(digest_of(out.path()));
}

void both_sizes(benchmark::internal::Benchmark* benchmark) {
  // The library calls the function anew, spool and all, for each number of iterations it tries.
  benchmark->Arg(1'000'000)->Arg(10'000'000)->Iterations(3)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(spool_to_verdict, training, Program::training, {})->Apply(both_sizes);
BENCHMARK_CAPTURE(spool_to_verdict, training_scoped, Program::training, scoped("steps"))
    ->Apply(both_sizes);
BENCHMARK_CAPTURE(spool_to_verdict, graphs, Program::graphs, {})->Apply(both_sizes);
BENCHMARK_CAPTURE(spool_to_verdict, graphs_scoped, Program::graphs, scoped("nvtx:decode"))
    ->Apply(both_sizes);

}  // namespace
}  // namespace perfgate::bench

BENCHMARK_MAIN();
