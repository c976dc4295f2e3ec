// Stands in for libnvidia-ml.so.1. GPU N exists if the file $STAND_IN_GPUS/gpuN does, and each call
// reads its state from there, one setting to a line:
//
//   throttle BITS, utilization PERCENT, process PID PERCENT, mps-client PID, mig
//   free BYTES, without which its memory cannot be read
//   refuse FUNCTION, which then answers "not supported"
//   period-ends MICROSECONDS, the stamp of all work, which is not told before that time
//
// Each GPU draws 100 W. Lists are written byte by byte, at the offsets that NVML documents.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace {

constexpr int k_not_supported = 3;
constexpr int k_not_found = 6;
constexpr int k_insufficient_size = 7;
/// Added to a GPU's handle for that of its MIG instance.
constexpr std::uintptr_t k_instance = 256;

struct Process {
  unsigned pid = 0;
  unsigned percent = 0;
};

struct State {
  unsigned long long throttle = 0;
  unsigned utilization = 0;
  std::vector<Process> processes;
  std::vector<Process> mps_clients;
  bool mig = false;
  std::optional<unsigned long long> period_end;
  std::optional<unsigned long long> free_memory;
  std::set<std::string> refused;
};

std::ifstream state_file(std::uintptr_t index) {
  const char* folder = std::getenv("STAND_IN_GPUS");
  return std::ifstream(std::string(folder != nullptr ? folder : ".") + "/gpu" +
                       std::to_string(index));
}

State state_of(std::uintptr_t handle) {
  State state;
  std::ifstream file = state_file(handle - 1);
  for (std::string word; file >> word;) {
    if (word == "throttle") {
      file >> state.throttle;
    } else if (word == "utilization") {
      file >> state.utilization;
    } else if (word == "process") {
      Process& process = state.processes.emplace_back();
      file >> process.pid >> process.percent;
    } else if (word == "mps-client") {
      file >> state.mps_clients.emplace_back().pid;
    } else if (word == "mig") {
      state.mig = true;
    } else if (word == "period-ends") {
      file >> state.period_end.emplace();
    } else if (word == "free") {
      file >> state.free_memory.emplace();
    } else if (word == "refuse" && file >> word) {
      state.refused.insert(word);
    }
  }
  return state;
}

unsigned long long microseconds_now() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::floor<std::chrono::microseconds>(now).count();
}

bool has_room(unsigned* count, std::size_t needed) {
  const bool fits = *count >= needed;
  *count = static_cast<unsigned>(needed);
  return fits;
}

int list_processes(const std::vector<Process>& processes, unsigned* count, char* out) {
  if (!has_room(count, processes.size())) {
    return k_insufficient_size;
  }
  for (const Process& process : processes) {
    std::memset(out, 0xff, 24);
    std::memcpy(out, &process.pid, 4);
    out += 24;
  }
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int nvmlInit_v2() {
  return 0;
}

int nvmlSystemGetDriverVersion(char* text, unsigned size) {
  std::snprintf(text, size, "580.1");
  return 0;
}

int nvmlDeviceGetMigMode(std::uintptr_t handle, unsigned* current, unsigned* pending) {
  *current = *pending = state_of(handle).mig ? 1 : 0;
  return 0;
}

int nvmlDeviceGetCount_v2(unsigned* count) {
  for (*count = 0; state_file(*count).is_open();) {
    ++*count;
  }
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, std::uintptr_t* handle) {
  *handle = index + 1;
  return 0;
}

int nvmlDeviceGetName(std::uintptr_t /*handle*/, char* text, unsigned size) {
  std::snprintf(text, size, "Stand-in GPU");
  return 0;
}

int nvmlDeviceGetMaxMigDeviceCount(std::uintptr_t /*handle*/, unsigned* count) {
  *count = 7;
  return 0;
}

int nvmlDeviceGetMigDeviceHandleByIndex(std::uintptr_t handle, unsigned index,
                                        std::uintptr_t* instance) {
  *instance = handle + k_instance;
  return index == 3 ? 0 : k_not_found;
}

/// Under MIG, the UUID that workloads report is that of the GPU's one instance.
int nvmlDeviceGetUUID(std::uintptr_t handle, char* text, unsigned size) {
  const bool is_instance = handle > k_instance;
  std::snprintf(text, size, "%s-%02x000000-0000-0000-0000-00000000000%d",
                is_instance ? "MIG" : "GPU", static_cast<unsigned>(handle % k_instance - 1),
                !is_instance && state_of(handle).mig ? 1 : 0);
  return 0;
}

int nvmlDeviceGetCurrentClocksEventReasons(std::uintptr_t handle, unsigned long long* reasons) {
  *reasons = state_of(handle).throttle;
  return 0;
}

int nvmlDeviceGetUtilizationRates(std::uintptr_t handle, unsigned* rates) {
  rates[0] = state_of(handle).utilization;
  rates[1] = 0;
  return 0;
}

int nvmlDeviceGetMemoryInfo(std::uintptr_t handle, unsigned long long* bytes) {
  const std::optional<unsigned long long> free = state_of(handle).free_memory;
  bytes[0] = bytes[1] = free.value_or(0);
  bytes[2] = 0;
  return free ? 0 : k_not_supported;
}

int nvmlDeviceGetTotalEnergyConsumption(std::uintptr_t /*handle*/,
                                        unsigned long long* millijoules) {
  *millijoules = microseconds_now() / 10;
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v2(std::uintptr_t handle, unsigned* count, char* out) {
  return list_processes(state_of(handle).processes, count, out);
}

int nvmlDeviceGetComputeRunningProcesses_v3(std::uintptr_t handle, unsigned* count, char* out) {
  const State state = state_of(handle);
  return state.refused.contains(__func__) ? k_not_supported
                                          : list_processes(state.processes, count, out);
}

int nvmlDeviceGetMPSComputeRunningProcesses_v3(std::uintptr_t handle, unsigned* count, char* out) {
  return list_processes(state_of(handle).mps_clients, count, out);
}

int nvmlDeviceGetProcessUtilization(std::uintptr_t handle, char* out, unsigned* count,
                                    unsigned long long since) {
  State state = state_of(handle);
  if (state.refused.contains(__func__)) {
    return k_not_supported;
  }
  const unsigned long long now = microseconds_now();
  const unsigned long long stamp = state.period_end.value_or(now);
  std::erase_if(state.processes, [](const Process& process) { return process.percent == 0; });
  if (state.processes.empty() || stamp <= since || stamp > now) {
    return k_not_found;
  }
  if (!has_room(count, state.processes.size())) {
    return k_insufficient_size;
  }
  for (const Process& process : state.processes) {
    std::memset(out, 0, 32);
    std::memcpy(out, &process.pid, 4);
    std::memcpy(out + 8, &stamp, 8);
    std::memcpy(out + 16, &process.percent, 4);
    out += 32;
  }
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
