// What the driver takes to answer the questions that a gate asks around a run.

#include <benchmark/benchmark.h>

#include <chrono>
#include <functional>
#include <thread>

#include "probes/nvml/nvml.hpp"

namespace perfgate::nvml {
namespace {

/// A process starts NVML only once, so this comes first and is not repeated.
void start(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    if (gpus().empty()) {
      state.SkipWithError("NVML lists no GPU");
    }
  }
}

template <auto Question>
void ask(benchmark::State& state) {
  if (gpus().empty()) {
    state.SkipWithError("NVML lists no GPU");
  }
  // As far apart as in a gate, since the driver may answer sooner when asked in a row.
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(std::invoke(Question, gpus().front()));
  }
}

void singly(benchmark::internal::Benchmark* benchmark) {
  benchmark->Iterations(1)->Repetitions(15)->DisplayAggregatesOnly()->Unit(benchmark::kMillisecond);
}

BENCHMARK(start)->Iterations(1)->Unit(benchmark::kMillisecond);
BENCHMARK(ask<&Gpu::processes>)->Apply(singly);
BENCHMARK(ask<&Gpu::utilization_percent>)->Apply(singly);
BENCHMARK(ask<&Gpu::sample>)->Apply(singly);

}  // namespace
}  // namespace perfgate::nvml

BENCHMARK_MAIN();
