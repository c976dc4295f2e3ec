// Leaves what the probe would for process 5000100, had it run a kernel for a second on the second
// GPU of stand_in_nvml.cpp. The range "step" around that kernel is 25% longer when it is traced.
//
//   spooling_workload [--at-once]

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "tests/framework/formats/spool_builder.hpp"

int main(int argc, char** /*argv*/) {
  using namespace perfgate;
  const char* folder = std::getenv(wire::k_spool_variable);
  const char* detail = std::getenv(wire::k_cuda_variable);
  if (folder == nullptr || detail == nullptr) {
    return 2;
  }
  const bool light = std::string_view(detail) == wire::k_cuda_light;
  const std::chrono::nanoseconds length = std::chrono::seconds(1);
  const wire::Time start =
      std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  const wire::Time end = start + length.count();
  if (argc == 1) {
    std::this_thread::sleep_for(length);
  }

  test::SpoolBuilder spool(5'000'100);
  spool.add(wire::CudaStart{13000}).add(wire::Device{0, {1}}, "Stand-in GPU");
  spool.add(wire::Range{.time = end - length.count() * (light ? 8 : 10) / 4,
                        .edge = wire::Range::Edge::push},
            "step");
  spool.add(wire::Range{.time = end, .edge = wire::Range::Edge::pop});
  if (!light) {
    spool.call("cuLaunchKernel", start - 2, 1).kernel({start, end, 0, 7, 1}).flushed(end);
  }
  std::ofstream(std::string(folder) + "/1" + wire::k_spool_extension) << spool.bytes();
}
