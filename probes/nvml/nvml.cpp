#include "probes/nvml/nvml.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "framework/system/shared_library.hpp"

namespace perfgate::nvml {
namespace {

// NVML's types and constants, from its API reference. Toolkits may lack its header.
struct Utilization {
  unsigned gpu;
  unsigned memory;
};
struct Memory {
  unsigned long long total;
  unsigned long long free;
  unsigned long long used;
};
/// nvmlProcessInfo_v2_t, which the _v2 and the _v3 calls both take.
struct ProcessInfo {
  unsigned pid;
  unsigned long long used_memory;
  unsigned gpu_instance;
  unsigned compute_instance;
};
static_assert(sizeof(ProcessInfo) == 24);
struct ProcessUtilization {
  unsigned pid;
  unsigned long long microseconds;
  unsigned sm;
  unsigned memory;
  unsigned encoder;
  unsigned decoder;
};
static_assert(sizeof(ProcessUtilization) == 32);
constexpr int k_not_found = 6;
constexpr int k_insufficient_size = 7;
constexpr int k_function_not_found = 13;
constexpr int k_sm_clock = 1;
constexpr int k_memory_clock = 2;
constexpr int k_die_sensor = 0;

/// Null if NVML is not installed or finds no driver.
const SharedLibrary* library() {
  static const SharedLibrary nvml("libnvidia-ml.so.1");
  static auto* const initialise = nvml.function<int()>("nvmlInit_v2");
  static const bool ready = initialise != nullptr && initialise() == 0;
  return ready ? &nvml : nullptr;
}

/// The function's return code, which is 0 for success.
template <typename... Arguments>
int status_of(const char* name, Arguments... arguments) {
  auto* function = library() != nullptr ? library()->function<int(Arguments...)>(name) : nullptr;
  return function != nullptr ? function(arguments...) : k_function_not_found;
}

/// Whether the function exists and succeeds.
template <typename... Arguments>
bool call(const char* name, Arguments... arguments) {
  return status_of(name, arguments...) == 0;
}

/// Calls a function whose last parameter receives the answer.
template <typename Value, typename... Arguments>
std::optional<Value> query(const char* name, Arguments... arguments) {
  Value value{};
  return call(name, arguments..., &value) ? std::optional(value) : std::nullopt;
}

template <typename... Arguments>
std::string query_text(const char* name, Arguments... arguments) {
  std::array<char, 96> text{};
  return call(name, arguments..., text.data(), unsigned{text.size() - 1}) ? text.data() : "";
}

/// The list that `fill(entries, &count)` writes. `count` is the room going in, and coming out, the
/// number written or the room needed.
template <typename Entry, typename Fill>
std::optional<std::vector<Entry>> query_list(Fill fill) {
  unsigned room = 128;
  for (int attempt = 0; attempt < 4; ++attempt) {
    // The slack is for drivers whose entries are longer than documented.
    std::vector<Entry> entries(std::size_t{room} * 2);
    unsigned count = room;
    const int status = fill(entries.data(), &count);
    if (status == 0 || status == k_not_found) {
      entries.resize(status == 0 ? std::min(count, room) : 0);
      return entries;
    }
    if (status != k_insufficient_size) {
      break;
    }
    room = 2 * std::clamp(count, room, 1U << 16U);
  }
  return std::nullopt;
}

std::optional<std::vector<ProcessInfo>> query_processes(const std::string& function, void* handle) {
  const auto with = [&](const char* version) {
    return query_list<ProcessInfo>([&](ProcessInfo* entries, unsigned* count) {
      return status_of((function + version).c_str(), handle, count, entries);
    });
  };
  auto listed = with("_v3");
  return listed ? listed : with("_v2");
}

}  // namespace

std::string driver_version() {
  return query_text("nvmlSystemGetDriverVersion");
}

Gpu::Gpu(void* handle, DeviceId index)
    : handle_(handle),
      index_(index),
      name_(query_text("nvmlDeviceGetName", handle)),
      uuid_(query_text("nvmlDeviceGetUUID", handle)) {
  const unsigned slots =
      uses_mig() ? query<unsigned>("nvmlDeviceGetMaxMigDeviceCount", handle).value_or(0) : 0;
  for (unsigned slot = 0; slot < slots; ++slot) {
    if (const auto instance = query<void*>("nvmlDeviceGetMigDeviceHandleByIndex", handle, slot)) {
      instance_uuids_.push_back(query_text("nvmlDeviceGetUUID", *instance));
    }
  }
}

bool Gpu::holds(std::string_view uuid) const {
  // NVML starts an instance's with "MIG-", and CUDA gives only the bytes.
  const auto bytes = [](std::string_view text) { return text.substr(text.find('-') + 1); };
  return uuid == uuid_ || std::ranges::count(instance_uuids_, bytes(uuid), bytes) > 0;
}

std::optional<unsigned> Gpu::utilization_percent() const {
  const auto rates = query<Utilization>("nvmlDeviceGetUtilizationRates", handle_);
  return rates ? std::optional(rates->gpu) : std::nullopt;
}

DeviceSample Gpu::sample() const {
  using Wide = unsigned long long;
  DeviceSample sample{
      .time = std::chrono::system_clock::now().time_since_epoch(),
      .device = index_,
      .sm_megahertz = query<unsigned>("nvmlDeviceGetClockInfo", handle_, k_sm_clock),
      .memory_megahertz = query<unsigned>("nvmlDeviceGetClockInfo", handle_, k_memory_clock),
      .milliwatts = query<unsigned>("nvmlDeviceGetPowerUsage", handle_),
      .celsius = query<unsigned>("nvmlDeviceGetTemperature", handle_, k_die_sensor),
      .millijoules = query<Wide>("nvmlDeviceGetTotalEnergyConsumption", handle_),
      .throttle_reasons = query<Wide>("nvmlDeviceGetCurrentClocksEventReasons", handle_)};
  if (!sample.throttle_reasons) {
    sample.throttle_reasons = query<Wide>("nvmlDeviceGetCurrentClocksThrottleReasons", handle_);
  }
  sample.utilization_percent = utilization_percent();
  if (const auto memory = query<Memory>("nvmlDeviceGetMemoryInfo", handle_)) {
    sample.memory_bytes = memory->used;
  }
  return sample;
}

std::optional<std::uint64_t> Gpu::free_memory() const {
  const auto memory = query<Memory>("nvmlDeviceGetMemoryInfo", handle_);
  return memory ? std::optional(memory->free) : std::nullopt;
}

std::optional<std::vector<ProcessId>> Gpu::processes() const {
  const auto listed = query_processes("nvmlDeviceGetComputeRunningProcesses", handle_);
  if (!listed) {
    return std::nullopt;
  }
  std::vector<ProcessId> ids(listed->size());
  std::ranges::transform(*listed, ids.begin(), &ProcessInfo::pid);
  return ids;
}

std::vector<ProcessWork> Gpu::work_since(Nanos time) const {
  using std::chrono::microseconds;
  const unsigned long long since = std::chrono::floor<microseconds>(time).count();
  const auto samples =
      query_list<ProcessUtilization>([&](ProcessUtilization* entries, unsigned* count) {
        return status_of("nvmlDeviceGetProcessUtilization", handle_, entries, count, since);
      });
  if (!samples) {
    return {};
  }
  // Some drivers count entries that they never wrote, or fill those of dead processes with noise.
  const auto soon = std::chrono::system_clock::now().time_since_epoch() + std::chrono::seconds(1);
  const unsigned long long latest = std::chrono::floor<microseconds>(soon).count();
  std::vector<ProcessWork> work;
  for (const ProcessUtilization& sample : *samples) {
    if (sample.sm > 0 && sample.sm <= 100 && sample.microseconds > since &&
        sample.microseconds <= latest) {
      work.push_back({sample.pid, microseconds(sample.microseconds)});
    }
  }
  return work;
}

bool Gpu::uses_mig() const {
  unsigned mig = 0;
  unsigned pending = 0;
  return call("nvmlDeviceGetMigMode", handle_, &mig, &pending) && mig != 0;
}

bool Gpu::is_divided() const {
  if (uses_mig()) {
    return true;
  }
  const auto clients = query_processes("nvmlDeviceGetMPSComputeRunningProcesses", handle_);
  return clients && !clients->empty();
}

const std::vector<Gpu>& gpus() {
  static const std::vector<Gpu> all = [] {
    std::vector<Gpu> found;
    const unsigned count = query<unsigned>("nvmlDeviceGetCount_v2").value_or(0);
    for (unsigned index = 0; index < count; ++index) {
      if (const auto handle = query<void*>("nvmlDeviceGetHandleByIndex_v2", index)) {
        found.emplace_back(*handle, index);
      }
    }
    return found;
  }();
  return all;
}

}  // namespace perfgate::nvml
