#pragma once

#include <optional>
#include <span>
#include <vector>

#include "framework/runner/gpu/disturbance.hpp"
#include "framework/runner/sources/record.hpp"
#include "probes/nvml/sampler.hpp"

namespace perfgate {

/// Watches the GPUs through NVML around one run, or several that are alive together, launched right
/// after its construction. It watches them all, since a command can choose its own.
class DeviceWatch {
 public:
  /// `expected` are the GPUs that the run is meant to use. If `judge` is set, it waits a bounded
  /// time for an earlier run's utilisation to fade from them. Throws Interrupted.
  DeviceWatch(std::vector<Device> expected, bool judge);

  /// Stops watching, and gives each trace from the probe the samples of the devices that it used,
  /// and a loss for a process that escaped. If `judge` is set, returns what disturbed a device,
  /// which takes a moment if another process holds a context there. Throws Interrupted.
  std::optional<Problem> finish(std::span<Recording> recordings);

  /// After that, what a part of a run must tell of its GPUs; nothing unless `judge` is set.
  std::vector<GpuUse> uses(const Recording& recording);

 private:
  struct Watched {
    const nvml::Gpu* gpu = nullptr;
    GpuObservation seen;
    /// The time up to which work has been read.
    Nanos work_read{};
  };

  bool is_expected(const Watched& watched) const;
  void look_before_launch();
  void look_at_processes();
  std::optional<Problem> await_disturbance(const Watched& watched);
  std::vector<Watched*> used_as(const Device& device);

  std::vector<Device> expected_;
  bool judge_;
  std::vector<Watched> watched_;
  /// Last, so that its thread ends before what it writes to.
  std::optional<nvml::Sampler> sampler_;
};

}  // namespace perfgate
