// Leaves what the probe would for ten launches of the kernel "k". $FACTOR multiplies its time and
// its instructions. In a counter run, $FAULT may be "forbidden", "hang" or "crash".

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <thread>

#include "probes/wire/counter_plan.hpp"
#include "tests/framework/formats/spool_builder.hpp"

namespace {

using namespace perfgate;

std::string variable(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

void add_launches(test::SpoolBuilder& spool, const wire::CounterPlan& plan, double factor) {
  std::string values;
  for (const std::string& counter : plan.counters) {
    const double value = counter == "smsp__inst_executed.sum" ? 1e6 * factor : 80;
    values.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  spool.add(wire::Name{1}, "k");
  for (int launch = 0; launch < 10; ++launch) {
    spool.add(wire::Launch{.time = launch, .name = 1}, launch < plan.launches ? values : "");
  }
}

}  // namespace

int main() {
  const std::string folder = variable(wire::k_spool_variable) + "/";
  const std::string fault = variable("FAULT");
  const double factor = std::stod(variable("FACTOR", "1"));
  const bool counts = variable(wire::k_cuda_variable) == wire::k_cuda_counters;

  test::SpoolBuilder spool;
  spool.add(wire::CudaStart{13000, counts ? 0U : 1U}).add(wire::Device{0, {1}}, "Stand-in GPU");
  if (!counts) {
    for (std::uint32_t launch = 1; launch <= 10; ++launch) {
      const wire::Time start = wire::Time{launch} * 10'000'000;
      spool.call("cuLaunchKernel", start, launch)
          .kernel({start, start + static_cast<wire::Time>(1e6 * factor), 0, 7, launch});
    }
  } else if (fault == "forbidden") {
    spool.add(wire::Loss{wire::Loss::Kind::counters_forbidden, 1}, "error 35");
  } else if (fault == "hang") {
    std::ofstream(folder + "1" + wire::k_busy_extension) << "_Z7barrierv";
    std::this_thread::sleep_for(std::chrono::minutes(5));
  } else if (fault == "crash") {
    return 7;
  } else {
    std::ifstream plan(folder + wire::k_plan_file);
    add_launches(spool, wire::parse_plan(std::string(std::istreambuf_iterator(plan), {})), factor);
  }
  std::ofstream(folder + "1" + wire::k_spool_extension) << spool.flushed().bytes();
}
