#pragma once

#include <string>

// Where the probe looks for CUPTI, which `perfgate doctor` must foresee.
namespace perfgate::wire {

inline constexpr int k_oldest_cupti = 12;

/// Where NVIDIA's wheel puts that major version of CUPTI, within a folder of Python packages.
inline std::string cupti_wheel_folder(int major) {
  return major <= 12 ? "nvidia/cuda_cupti/lib/" : "nvidia/cu" + std::to_string(major) + "/lib/";
}

inline std::string cupti_file_name(int major) {
  return "libcupti.so." + std::to_string(major);
}

}  // namespace perfgate::wire
