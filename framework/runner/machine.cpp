#include "framework/runner/machine.hpp"

#include <sched.h>

#include <fstream>

#include "framework/base/text.hpp"
#include "framework/system/files.hpp"
#include "probes/nvml/nvml.hpp"

namespace perfgate {
namespace {

std::string processor_model() {
  const std::string line = text_after("/proc/cpuinfo", "model name").value_or("");
  return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
}

/// Cloud runners share host names and machine ids, but no GPU and no boot.
std::string identity(bool on_gpu) {
  if (on_gpu && !nvml::gpus().empty()) {
    return nvml::gpus().front().uuid();
  }
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  return boot;
}

}  // namespace

int processor_count() {
  cpu_set_t allowed;
  return ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 0;
}

void describe_machine(Environment& environment) {
  static const std::string model = processor_model();
  environment.cpu = model;
  environment.cpu_count = processor_count();
  environment.machine = machine_fingerprint(identity(!environment.gpu.empty()));
  if (!environment.cuda.empty() && environment.driver.empty()) {
    static const std::string driver = nvml::driver_version();
    environment.driver = driver;
  }
}

}  // namespace perfgate
