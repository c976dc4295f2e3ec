#include "framework/runner/yardstick.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "framework/runner/turns/placement.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

/// Like an interpreter, a compressor branches unpredictably and looks things up in tables; and
/// being a library's, it is optimised however we were built.
constexpr int k_yardstick_level = 6;
constexpr std::size_t k_yardstick_bytes = 128 << 10;

std::string yardstick_text() {
  std::minstd_rand random;
  std::string text;
  while (text.size() < k_yardstick_bytes) {
    const auto word = random() % 4096;
    text += fmt::format("{:x} ", word * word * word);
  }
  return text;
}

/// Each has neighbours of its own, so one says little of the machine. They are evenly spread, and
/// one of few comes twice.
std::vector<int> processors_to_try() {
  cpu_set_t allowed{};
  ::sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> all;
  for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
    if (CPU_ISSET(processor, &allowed)) {
      all.push_back(processor);
    }
  }
  const std::size_t count = std::clamp<std::size_t>(all.size(), 3, 12);
  std::vector<int> chosen(count, -1);
  for (std::size_t i = 0; i < count && !all.empty(); ++i) {
    chosen[i] = all[i * all.size() / count];
  }
  return chosen;
}

/// On the whole machine, and with the one that asks. Zero if the system does not say.
int threads_ready_to_run() {
  // As in "0.52 0.58 0.59 3/467 12345".
  double load = 0;
  int ready = 0;
  std::ifstream("/proc/loadavg") >> load >> load >> load >> ready;
  return ready;
}

}  // namespace

void sample_yardstick(Sample& sample) {
  static const std::string text = yardstick_text();
  std::string packed(ZSTD_compressBound(text.size()), 0);
  // Kept between the tries, or they would time whether the heap had those pages already.
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  const auto time_once = [&] {
    const auto start = std::chrono::steady_clock::now();
    ZSTD_compressCCtx(context.get(), packed.data(), packed.size(), text.data(), text.size(),
                      k_yardstick_level);
    return static_cast<double>(Nanos(std::chrono::steady_clock::now() - start).count());
  };
  std::vector<double> times;
  // The task is too short to be made to wait for a processor. Only a queue that lasts counts.
  int ready = threads_ready_to_run();
  for (const int processor : processors_to_try()) {
    const Pinned there(std::array{Placed{}}, std::array{Placed{.processor = processor}});
    // The first fills that processor's caches.
    times.push_back(std::min(time_once(), time_once()));
    ready = std::min(ready, threads_ready_to_run());
  }
  const Subject task{subjects::k_yardstick, fmt::format("zstd {}", ZSTD_versionString())};
  sample.add(task, k_time, *stats::mean(times));
  sample.add(task, k_crowding,
             std::max(1.0, ready / static_cast<double>(::sysconf(_SC_NPROCESSORS_ONLN))));
}

}  // namespace perfgate
