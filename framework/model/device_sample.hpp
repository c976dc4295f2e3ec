#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "framework/model/events.hpp"

namespace perfgate {

/// The state of a whole device at one moment, whoever was using it. A reading is absent where the
/// device does not offer it.
struct DeviceSample {
  using Reading = std::optional<std::uint64_t>;

  Nanos time{};
  DeviceId device = 0;
  /// The share of the driver's last period, of 1/6 to 1 s, in which a kernel ran.
  Reading utilization_percent;
  Reading memory_bytes;
  Reading sm_megahertz;
  Reading memory_megahertz;
  Reading milliwatts;
  Reading celsius;
  /// Since the driver was loaded.
  Reading millijoules;
  /// Why the clocks are below their maximum: a set of `throttle` bits.
  Reading throttle_reasons;

  bool operator==(const DeviceSample&) const = default;
};

/// Each reading with its name in files.
inline constexpr auto k_device_readings =
    std::to_array<std::pair<std::string_view, DeviceSample::Reading DeviceSample::*>>({
        {"utilization_percent", &DeviceSample::utilization_percent},
        {"memory_bytes", &DeviceSample::memory_bytes},
        {"sm_megahertz", &DeviceSample::sm_megahertz},
        {"memory_megahertz", &DeviceSample::memory_megahertz},
        {"milliwatts", &DeviceSample::milliwatts},
        {"celsius", &DeviceSample::celsius},
        {"millijoules", &DeviceSample::millijoules},
        {"throttle_reasons", &DeviceSample::throttle_reasons},
    });

/// NVML's bits.
namespace throttle {
inline constexpr std::uint64_t k_idle = 0x1;
inline constexpr std::uint64_t k_application_clocks = 0x2;
inline constexpr std::uint64_t k_power_cap = 0x4;
inline constexpr std::uint64_t k_hardware_slowdown = 0x8;
inline constexpr std::uint64_t k_sync_boost = 0x10;
inline constexpr std::uint64_t k_software_thermal = 0x20;
inline constexpr std::uint64_t k_hardware_thermal = 0x40;
inline constexpr std::uint64_t k_power_brake = 0x80;
inline constexpr std::uint64_t k_display_clocks = 0x100;
}  // namespace throttle

/// "power cap, hardware thermal slowdown"; empty for none.
std::string throttle_text(std::uint64_t reasons);

}  // namespace perfgate
