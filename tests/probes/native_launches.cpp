// Launches from two lines several times over, one of them in the way that nvcc does.

#include "tests/hazards/gpu.hpp"

namespace {

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
void __device_stub__Z5scalev(const perfgate::test::Gpu& gpu) {
  gpu.launch(1);
}

void scale(const perfgate::test::Gpu& gpu) {
  __device_stub__Z5scalev(gpu);
}

void advance(const perfgate::test::Gpu& gpu) {
  gpu.launch(1);  // first
  gpu.launch(1);  // second
  scale(gpu);     // third
}

}  // namespace

int main() {
  const perfgate::test::Gpu gpu;
  for (int step = 0; step < 3; ++step) {
    advance(gpu);
  }
  gpu.wait();
}
