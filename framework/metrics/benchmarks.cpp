#include "framework/metrics/benchmarks.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "framework/metrics/metric.hpp"
#include "framework/trace/test_cases.hpp"
#include "framework/trace/work_by_launch.hpp"

namespace perfgate {
namespace {

Nanos time_in_kernels(const TraceView& view) {
  Nanos total{};
  for (const Kernel* kernel : view.kernels) {
    total += own_time(*view.trace, *kernel);
  }
  return total;
}

TraceView work_in(std::vector<Interval> times, const BenchmarkCase& one, const WorkByLaunch& work) {
  return work.select({{one.process, IntervalSet(std::move(times))}});
}

std::vector<Interval> middle_rounds(const BenchmarkCase& one, const WorkByLaunch& work) {
  std::vector<std::pair<Nanos, Interval>> timed;
  timed.reserve(one.rounds.size());
  for (const Interval& round : one.rounds) {
    timed.emplace_back(time_in_kernels(work_in({round}, one, work)), round);
  }
  std::ranges::stable_sort(timed, {}, [](const auto& entry) { return entry.first; });
  // Of three, the middle one.
  const std::size_t aside = (timed.size() + 1) / 4;
  std::vector<Interval> middle;
  for (const auto& [time, round] : std::span(timed).subspan(aside, timed.size() - 2 * aside)) {
    middle.push_back(round);
  }
  return middle;
}

/// To the last of the results.
void add_gpu_figures(Benchmarks& benchmarks, const BenchmarkCase& one, const WorkByLaunch& work) {
  const std::vector<Interval> rounds = middle_rounds(one, work);
  TraceView view = work_in(rounds, one, work);
  if (one.is_graph) {
    // PyTorch seeds a graph's random numbers with launches of its own.
    std::erase_if(view.kernels, [](const Kernel* kernel) { return kernel->graph == 0; });
  }
  for (const std::string_view name : k_per_call_metrics) {
    const Metric& metric = *find_metric(name);
    if (view.trace->captured.covers(metric.needs) &&
        blind_spot_of(metric, *view.trace) == nullptr) {
      benchmarks.results.back().values[std::string(name)] =
          metric.measure(view).value() / static_cast<double>(rounds.size() * one.calls);
    }
  }
  if (!view.kernels.empty()) {
    const auto& [name, total] = *std::ranges::max_element(
        view.kernel_totals(), {}, [](const auto& entry) { return entry.second.time; });
    benchmarks.main_kernels[one.name] = {name, total.shape};
  }
}

}  // namespace

Benchmarks benchmarks_in(const TraceView& window) {
  Benchmarks benchmarks{window.trace->benchmarks};
  std::vector<BenchmarkCase> cases = benchmark_cases(*window.trace);
  std::erase_if(cases,
                [&](const BenchmarkCase& one) { return !window.holds(one.process, one.time); });
  if (cases.empty()) {
    return benchmarks;
  }
  const WorkByLaunch work(window);
  Nanos in_harness{};
  for (const BenchmarkCase& one : cases) {
    BenchmarkResult& result = benchmarks.results.emplace_back(
        BenchmarkResult{.name = one.name, .repetitions = one.repetitions});
    if (one.real_time) {
      result.values["real_time"] = *one.real_time;
    }
    if (!one.rounds.empty()) {
      add_gpu_figures(benchmarks, one, work);
    }
    in_harness += time_in_kernels(work_in({one.time}, one, work));
  }
  const Nanos all = time_in_kernels(window);
  benchmarks.harness_share =
      all > Nanos{} ? static_cast<double>(in_harness.count()) / static_cast<double>(all.count())
                    : 1;
  return benchmarks;
}

}  // namespace perfgate
