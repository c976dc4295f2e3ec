#include "framework/runner/gpu/device_watch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "framework/runner/gpu/process_watch.hpp"
#include "framework/runner/process/interrupt.hpp"

namespace perfgate {
namespace {

constexpr std::chrono::milliseconds k_watch_period{100};
/// A little more than the longest period over which a driver averages utilisation.
constexpr std::chrono::milliseconds k_longest_fade{1200};
constexpr std::chrono::milliseconds k_poll{25};

Nanos wall_clock() {
  return std::chrono::system_clock::now().time_since_epoch();
}

std::set<ProcessId> working_among(const std::vector<ProcessId>& processes, const nvml::Gpu& gpu,
                                  Nanos since) {
  // Asking takes milliseconds.
  if (processes.empty()) {
    return {};
  }
  std::set<ProcessId> working;
  for (const nvml::ProcessWork& entry : gpu.work_since(since)) {
    if (entry.process != 0 && std::ranges::count(processes, entry.process) > 0) {
      working.insert(entry.process);
    }
  }
  return working;
}

void add_owners(ContextOwners& all, const ContextOwners& more) {
  for (const auto& [device, processes] : more) {
    all[device].insert(processes.begin(), processes.end());
  }
}

/// The probe lists the devices with a context. Other tools may list all, or name only a model.
std::vector<Device> devices_used(const Recording& recording) {
  std::vector<Device> devices = recording.trace.devices;
  if (recording.owners) {
    return devices;
  }
  if (devices.empty()) {
    return {{.name = recording.trace.environment.gpu}};
  }
  const std::set<DeviceId> worked = recording.trace.work.devices();
  std::erase_if(devices,
                [&](const Device& d) { return !worked.empty() && !worked.contains(d.id); });
  return devices;
}

}  // namespace

DeviceWatch::DeviceWatch(std::vector<Device> expected, bool judge)
    : expected_(std::move(expected)), judge_(judge) {
  for (const nvml::Gpu& gpu : nvml::gpus()) {
    watched_.push_back({.gpu = &gpu, .seen = {.name = fmt::format("GPU {}", gpu.index())}});
  }
  if (judge) {
    look_before_launch();
  }
  sampler_.emplace(k_watch_period, [this] { look_at_processes(); });
}

std::optional<Problem> DeviceWatch::finish(std::span<Recording> recordings) {
  const std::vector<DeviceSample> samples = sampler_.value().stop();
  Interval run = recordings.front().exit.usage.lifetime;
  std::optional<ContextOwners> owners;
  for (Recording& recording : recordings) {
    const Interval& lifetime = recording.exit.usage.lifetime;
    run = {std::min(run.start, lifetime.start), std::max(run.end, lifetime.end)};
    if (recording.owners) {
      add_owners(owners ? *owners : owners.emplace(), *recording.owners);
      if (!recording.trace.devices.empty()) {
        nvml::add_samples(recording.trace, samples);
      }
    }
  }
  std::set<ProcessId> descendants;
  for (Watched& watched : watched_) {
    descendants.insert(watched.seen.descendants.begin(), watched.seen.descendants.end());
    watched.seen.run = run;
    std::ranges::copy_if(samples, std::back_inserter(watched.seen.samples),
                         [&](const DeviceSample& s) { return s.device == watched.gpu->index(); });
  }
  if (auto loss = owners ? unrecorded_among(descendants, *owners) : std::nullopt) {
    recordings.front().trace.losses.push_back(*std::move(loss));
  }
  if (!judge_) {
    return std::nullopt;
  }
  for (const Device& device : devices_used(recordings.front())) {
    for (Watched* watched : used_as(device)) {
      if (owners) {
        watched->seen.ours = (*owners)[device.id];
      }
      if (auto disturbance = await_disturbance(*watched)) {
        return disturbance;
      }
    }
  }
  return std::nullopt;
}

std::vector<GpuUse> DeviceWatch::uses(const Recording& recording) {
  ContextOwners owners = recording.owners.value();
  std::vector<GpuUse> uses;
  for (const Device& device : judge_ ? devices_used(recording) : std::vector<Device>()) {
    for (Watched* watched : used_as(device)) {
      watched->seen.ours = owners[device.id];
      uses.push_back(use_of(watched->seen, watched->gpu->uuid()));
    }
  }
  return uses;
}

bool DeviceWatch::is_expected(const Watched& watched) const {
  return std::ranges::any_of(expected_,
                             [&](const Device& device) { return watched.gpu->holds(device.uuid); });
}

void DeviceWatch::look_before_launch() {
  const auto deadline = std::chrono::steady_clock::now() + k_longest_fade;
  for (bool fading = true; fading;) {
    fading = false;
    for (Watched& watched : watched_) {
      GpuObservation& seen = watched.seen;
      seen.residents = watched.gpu->processes();
      watched.work_read = wall_clock();
      seen.worked_before = working_among(seen.residents.value_or(std::vector<ProcessId>()),
                                         *watched.gpu, watched.work_read - k_longest_fade);
      // A GPU that was once at rest is not waited for again.
      if (is_expected(watched) && (!seen.utilization_before || looks_busy_before(seen))) {
        seen.utilization_before = watched.gpu->utilization_percent();
      }
      fading |= looks_busy_before(seen) && std::chrono::steady_clock::now() < deadline;
    }
    if (fading) {
      pause_for(k_poll);
    }
  }
}

void DeviceWatch::look_at_processes() {
  for (auto& [gpu, seen, work_read] : watched_) {
    const Nanos now = wall_clock();
    const auto processes = gpu->processes();
    if (!processes || processes->empty()) {
      continue;
    }
    if (seen.listings.empty() || seen.listings.back().processes != *processes) {
      std::ranges::copy_if(*processes, std::inserter(seen.descendants, seen.descendants.end()),
                           [](ProcessId process) { return descends_from(::getpid(), process); });
    }
    seen.listings.push_back({now, *processes});
    // Only residents are judged by their work, and each call holds a lock in the driver.
    const bool has_residents = seen.residents && !seen.residents->empty();
    if (has_residents || processes->size() > 1) {
      seen.divided = seen.divided || gpu->is_divided();
    }
    if (has_residents) {
      // The driver averages over the time asked for, so a long one would hide a burst.
      for (const nvml::ProcessWork& entry :
           gpu->work_since(std::max(work_read, now - k_longest_fade))) {
        seen.work.push_back(entry);
        work_read = std::max(work_read, entry.time);
      }
    }
  }
}

std::optional<Problem> DeviceWatch::await_disturbance(const Watched& watched) {
  std::optional<Problem> disturbance = find_disturbance(watched.seen);
  for (Nanos left = wait_for_residents(watched.seen, wall_clock()); left > Nanos{} && !disturbance;
       left -= k_poll) {
    pause_for(k_poll);
    look_at_processes();
    disturbance = find_disturbance(watched.seen);
  }
  return disturbance;
}

/// A file may give only a model. Of several such GPUs, it used those on which a process appeared.
std::vector<DeviceWatch::Watched*> DeviceWatch::used_as(const Device& device) {
  std::vector<Watched*> used;
  for (Watched& watched : watched_) {
    if (device.uuid.empty()
            ? !device.name.empty() && watched.gpu->name() == device.name && is_expected(watched)
            : watched.gpu->holds(device.uuid)) {
      used.push_back(&watched);
    }
  }
  if (used.size() > 1) {
    std::erase_if(used, [](const Watched* watched) { return !has_newcomers(watched->seen); });
  }
  return used;
}

}  // namespace perfgate
