// Launches from two lines whose stacks are equally deep, several times over.

#include "tests/hazards/gpu.hpp"

namespace {

void advance(const perfgate::test::Gpu& gpu) {
  gpu.launch(1);  // first
  gpu.launch(2);  // second
}

}  // namespace

int main() {
  const perfgate::test::Gpu gpu;
  for (int step = 0; step < 3; ++step) {
    advance(gpu);
  }
  gpu.wait();
}
