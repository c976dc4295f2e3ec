#include "framework/runner/turns/room.hpp"

#include <algorithm>
#include <cstdlib>

#include "framework/runner/machine.hpp"
#include "framework/system/cgroup.hpp"
#include "probes/nvml/nvml.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_most_runs = 16;
/// Of what is free. The rest is for files that the system keeps in memory, and for the spools.
constexpr double k_share_of_host = 0.6;
constexpr double k_share_of_gpu = 0.8;

double free_host_memory() {
  const double available =
      1024 *
      std::strtod(text_after("/proc/meminfo", "MemAvailable:").value_or("").c_str(), nullptr);
  return std::min(available, memory_quota().value_or(available));
}

double gpu_memory_on(const nvml::Gpu& gpu, const FirstRun& side) {
  const auto is_it = [&](const Device& device) { return gpu.holds(device.uuid); };
  return std::ranges::any_of(side.gpus, is_it) ? side.gpu_memory : 0;
}

}  // namespace

Room room_for(std::span<const FirstRun> sides) {
  // Starting up takes a processor each, but taking turns needs only one.
  const std::size_t runs = std::min<std::size_t>(processor_count(), k_most_runs);
  Room room{std::max<std::size_t>(runs / sides.size(), 1)};
  const auto fit = [&](double free, const char* what, auto need_of) {
    double need = 0;
    for (const FirstRun& side : sides) {
      need += need_of(side);
    }
    if (need * static_cast<double>(room.rounds) > free) {
      room = {static_cast<std::size_t>(free / need), what};
    }
  };
  fit(k_share_of_host * free_host_memory(), "the host's memory",
      [](const FirstRun& side) { return side.host_memory; });
  if (sides.front().gpus.empty()) {
    return room;
  }
  for (const nvml::Gpu& gpu : nvml::gpus()) {
    if (const std::optional<std::uint64_t> free = gpu.free_memory()) {
      fit(k_share_of_gpu * static_cast<double>(*free), "the GPU's memory",
          [&](const FirstRun& side) { return gpu_memory_on(gpu, side); });
    }
  }
  return room;
}

}  // namespace perfgate
