// Makes 200 steps of 1 ms, each an NVTX range, on a machine whose speed wanders: in each 0.4 s of
// the clock, all processes alike are up to 10% slower or faster.
//
//   wandering_steps [FACTOR]

#include <nvtx3/nvToolsExt.h>

#include <chrono>
#include <cstdlib>
#include <random>

namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

double slowness_at(Clock::time_point time) {
  std::mt19937 random(time.time_since_epoch() / 400ms);
  return std::uniform_real_distribution(0.9, 1.1)(random);
}

}  // namespace

int main(int argc, char** argv) {
  const double factor = argc > 1 ? std::strtod(argv[1], nullptr) : 1;
  for (int step = 0; step < 200; ++step) {
    nvtxRangePushA("step");
    const Clock::time_point start = Clock::now();
    for (const auto end = start + 1ms * factor * slowness_at(start); Clock::now() < end;) {
    }
    nvtxRangePop();
  }
}
