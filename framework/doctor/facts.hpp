#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/model/problem.hpp"

/// What `perfgate doctor` finds out about a machine, and what it makes of that.
namespace perfgate::doctor {

struct GpuFacts {
  std::string name;
  /// "MIG", "MPS", or empty if NVML tells of neither.
  std::string sharing;
};

/// What NVML says.
struct NvmlFacts {
  /// Empty without NVML.
  std::string driver;
  std::vector<GpuFacts> gpus;
  /// Set if asking crashed or hung.
  std::optional<Problem> failure;
};

/// How far a small CUDA program got without the probe.
struct CudaFacts {
  /// Why libcuda could not be loaded.
  std::string load_error;
  /// The newest CUDA that the driver supports, such as 13000.
  std::optional<int> version;
  /// The call that failed, and CUDA's name for its error.
  std::string failed_call;
  std::string error;
  /// Set if the program crashed, hung or is missing.
  std::optional<Problem> failure;
  /// The GPU, if the program finished its work there.
  std::string worked_on;
};

struct CuptiFacts {
  std::string path;
  /// From cuptiGetVersion.
  int api_version = 0;
  bool has_range_profiler = false;
};

/// The same program under the probe.
struct Trial {
  /// Whether the probe was given the CUPTI of python3's packages, as a Python workload's would be.
  bool with_wheel = false;
  /// The one that the probe loaded.
  std::optional<CuptiFacts> cupti;
  /// Set if the program failed, or the trace has a loss.
  std::optional<Problem> failure;
  std::size_t operations_run = 0;
  std::size_t operations_traced = 0;
};

struct Facts {
  NvmlFacts nvml;
  CudaFacts cuda;
  /// $CUDA_VISIBLE_DEVICES.
  std::optional<std::string> visible_devices;
  /// Why the probe cannot trace a GPU on any machine.
  std::optional<Problem> probe_fault;
  /// None if CUDA or the probe does not work by itself.
  std::vector<Trial> trials;
  /// These are absent where the system does not tell.
  std::optional<bool> may_read_counters;
  std::optional<int> cpus;
  /// In CPUs; infinite if there is no limit.
  std::optional<double> cpu_quota;
};

}  // namespace perfgate::doctor
