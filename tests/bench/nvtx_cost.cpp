// What NVTX costs a program. Run it bare, and under `perfgate profile --trace nvtx`.

#include <benchmark/benchmark.h>
#include <nvtx3/nvToolsExt.h>

#include <ctime>

#include "framework/system/files.hpp"
#include "probes/spool/file.hpp"

namespace {

void push_and_pop(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    nvtxRangePushA("forward");
    nvtxRangePop();
  }
}

/// The part of that which no tracer can avoid.
void read_the_clock_twice(benchmark::State& state) {
  timespec time{};
  for ([[maybe_unused]] auto iteration : state) {
    ::clock_gettime(CLOCK_REALTIME, &time);
    ::clock_gettime(CLOCK_REALTIME, &time);
  }
}

/// The part that Linux takes to provide the spool's pages for the two records.
void provide_the_pages(benchmark::State& state) {
  using namespace perfgate::probe;
  constexpr std::size_t range_bytes = 56;
  static const perfgate::TemporaryFolder spool;
  set_spool_folder(spool.path().c_str());
  std::span<std::byte> chunks;
  std::span<std::byte> room;
  for ([[maybe_unused]] auto iteration : state) {
    if (room.size() < range_bytes) {
      unmap_chunks(chunks);
      room = chunks = map_chunks(k_most_chunks);
      if (room.empty()) {
        state.SkipWithError("there is no room in TMPDIR");
        break;
      }
    }
    room.front() = std::byte{1};
    room = room.subspan(range_bytes);
  }
  unmap_chunks(chunks);
}

// A fixed number, since each is recorded.
BENCHMARK(push_and_pop)->Iterations(200'000)->Repetitions(15)->DisplayAggregatesOnly();
BENCHMARK(read_the_clock_twice)->Iterations(200'000)->Repetitions(15)->DisplayAggregatesOnly();
BENCHMARK(provide_the_pages)->Iterations(200'000)->Repetitions(15)->DisplayAggregatesOnly();

}  // namespace

BENCHMARK_MAIN();
