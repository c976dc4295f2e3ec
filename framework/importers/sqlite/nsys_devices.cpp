#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "framework/importers/sqlite/nsys_tables.hpp"
#include "framework/importers/sqlite/rows.hpp"

namespace perfgate {
namespace {

/// A device as one process numbers it.
using Ordinal = std::pair<ProcessId, DeviceId>;

template <typename Visit>
void for_each_device_event(Trace& trace, Visit visit) {
  for_each_operation(trace, visit);
  std::ranges::for_each(trace.memory, visit);
}

/// The profiler's id of each device that a process used, where the file says it.
std::map<Ordinal, DeviceId> gpus_used(const sqlite::Database& database, Trace& trace) {
  std::set<Ordinal> used;
  for_each_device_event(trace, [&](auto& event) { used.insert({event.process, event.device}); });
  std::map<Ordinal, DeviceId> gpus;
  for (Rows row(database, "TARGET_INFO_CUDA_DEVICE"); row.next();) {
    if (const Ordinal ordinal{row.word("pid"), row.word("cudaId")};
        used.contains(ordinal) && row.find("gpuId")) {
      gpus[ordinal] = row.word("gpuId");
    }
  }
  return gpus;
}

/// As nvidia-smi prints it.
std::string with_gpu_prefix(std::string_view uuid) {
  constexpr std::size_t bare_size = 36;
  return std::string(uuid.size() == bare_size ? "GPU-" : "").append(uuid);
}

}  // namespace

void read_nsys_devices(const sqlite::Database& database, Trace& trace) {
  const std::map<Ordinal, DeviceId> gpus = gpus_used(database, trace);
  std::map<DeviceId, DeviceId> number_of;
  std::map<DeviceId, DeviceId> gpu_of;
  bool agreed = true;
  for (const auto& [ordinal, gpu] : gpus) {
    agreed &= number_of.emplace(gpu, ordinal.second).first->second == ordinal.second;
    agreed &= gpu_of.emplace(ordinal.second, gpu).first->second == gpu;
  }
  if (!agreed) {
    for_each_device_event(trace, [&](auto& event) {
      const auto gpu = gpus.find({event.process, event.device});
      event.device = gpu == gpus.end() ? event.device : gpu->second;
    });
  }

  for (Rows row(database, "TARGET_INFO_GPU"); row.next();) {
    const DeviceId gpu = row.word("id");
    DeviceId id = gpu;
    if (agreed && number_of.contains(gpu)) {
      id = number_of.at(gpu);
    } else if (agreed) {
      id = row.find("cuDevice") ? row.word("cuDevice") : gpu;
      if (gpu_of.contains(id)) {
        continue;
      }
    }
    if (std::ranges::count(trace.devices, id, &Device::id) == 0) {
      trace.devices.push_back(
          {id, std::string(row.text("name")), with_gpu_prefix(row.text("uuid"))});
    }
  }
}

}  // namespace perfgate
