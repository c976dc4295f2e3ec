#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "framework/model/trace.hpp"
#include "probes/nvml/nvml.hpp"

namespace perfgate {

/// The processes that held a context on a GPU at one time, by NVML's ids; 0 is a hidden one.
struct ProcessListing {
  Nanos time{};
  std::vector<ProcessId> processes;
};

/// What was seen of one GPU around one run. What the driver does not tell is absent.
struct GpuObservation {
  /// For messages: "GPU 0".
  std::string name;
  /// From the workload's launch to its exit.
  Interval run;
  /// The workload's processes that made a context on it, by their own ids, if that is known.
  std::optional<std::multiset<ProcessId>> ours;
  /// Listed ids that belonged to descendants of perfgate, which may have escaped the probe.
  std::set<ProcessId> descendants;

  /// The processes listed before the launch.
  std::optional<std::vector<ProcessId>> residents;
  /// In percent, before the launch, once that of any earlier run had had time to fade.
  DeviceSample::Reading utilization_before;
  /// The residents, not hidden, to which the driver traced work shortly before the launch.
  std::set<ProcessId> worked_before;

  std::vector<DeviceSample> samples;
  std::vector<ProcessListing> listings;
  std::vector<nvml::ProcessWork> work;
  /// Under MPS the server is credited with its clients' work, and under MIG other processes have
  /// hardware of their own.
  bool divided = false;
};

/// Whether the GPU was busy before the launch with work that cannot be followed during the run.
bool looks_busy_before(const GpuObservation& seen);

/// Whether any process was listed during the run that was not there before it.
bool has_newcomers(const GpuObservation& seen);

/// How much longer the driver may take to name a resident that worked during the run. It credits
/// each period to a single process, so the workload can hide one until the period in which it ends.
Nanos wait_for_residents(const GpuObservation& seen, Nanos now);

/// Why the run's times cannot be trusted: thermal or hardware throttling, or another process that
/// worked on the GPU. In doubt, a process counts as the workload's own.
std::optional<Problem> find_disturbance(const GpuObservation& seen);

/// What one part of a run saw of a GPU that it used. To it, other parts there look like strangers.
struct GpuUse {
  std::string uuid;
  std::string name;
  /// Its own; those that were there before it, if the driver tells; and the most there were at
  /// once.
  std::size_t contexts = 0;
  std::optional<std::size_t> residents;
  std::size_t most_listed = 0;
  /// The disturbance if no other part used the GPU, and if none had come before this one.
  std::optional<Problem> if_alone;
  std::optional<Problem> if_first;
};

GpuUse use_of(GpuObservation seen, std::string uuid);

/// The same as for one observation, from all the parts that used one GPU, of which there are some.
std::optional<Problem> find_disturbance(std::span<const GpuUse> uses);

}  // namespace perfgate
