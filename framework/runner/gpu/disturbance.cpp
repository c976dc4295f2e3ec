#include "framework/runner/gpu/disturbance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace perfgate {
namespace {

constexpr ProcessId k_hidden_process = 0;
constexpr std::uint64_t k_busy_percent = 10;
/// Work is stamped at the end of the driver's period, so the first stamps of a run are of work
/// that came before it.
constexpr Nanos k_stamp_lag = std::chrono::milliseconds(250);

bool is_during(Nanos time, const Interval& interval) {
  return interval.start <= time && time <= interval.end;
}

std::uint64_t harmful_throttling(const GpuObservation& seen) {
  using namespace throttle;
  std::uint64_t reasons = 0;
  int slowdowns = 0;
  for (const DeviceSample& sample : seen.samples) {
    const std::uint64_t bits =
        is_during(sample.time, seen.run) ? sample.throttle_reasons.value_or(0) : 0;
    reasons |= bits & (k_software_thermal | k_hardware_thermal | k_power_brake);
    slowdowns += (bits & k_hardware_slowdown) != 0 ? 1 : 0;
  }
  // That bit is also set for a moment while clocks change.
  return slowdowns > 1 ? reasons | k_hardware_slowdown : reasons;
}

std::ptrdiff_t entries_before(const GpuObservation& seen, ProcessId process) {
  return seen.residents ? std::ranges::count(*seen.residents, process) : 0;
}

bool is_resident(const GpuObservation& seen, ProcessId process) {
  return entries_before(seen, process) > 0;
}

/// Whether a resident is surely no process of ours. Our previous run can be listed at the launch
/// and get a late stamp, but it soon leaves. Some sandboxes give all processes one id.
bool stayed_apart(const GpuObservation& seen, ProcessId resident, Nanos until) {
  if (resident == k_hidden_process || (seen.ours && seen.ours->contains(resident))) {
    return false;
  }
  bool stayed = false;
  for (const auto& [time, processes] : seen.listings) {
    const auto entries = std::ranges::count(processes, resident);
    if (entries > entries_before(seen, resident)) {
      return false;
    }
    stayed |= entries > 0 && time >= until;
  }
  return stayed;
}

bool was_loaded(const GpuObservation& seen) {
  return seen.utilization_before.value_or(0) >= k_busy_percent;
}

std::set<ProcessId> working_residents(const GpuObservation& seen) {
  // During a short run the driver may not name one that never stopped.
  std::set<ProcessId> working = was_loaded(seen) ? seen.worked_before : std::set<ProcessId>();
  const Interval settled{seen.run.start + std::min(k_stamp_lag, seen.run.duration() / 2),
                         seen.run.end + k_stamp_lag};
  for (const auto& [process, time] : seen.work) {
    if (is_during(time, settled)) {
      working.insert(process);
    }
  }
  std::erase_if(working, [&](ProcessId process) {
    return !is_resident(seen, process) || !stayed_apart(seen, process, settled.start);
  });
  return working;
}

struct Newcomers {
  std::set<ProcessId> named;
  /// How many there were at least, hidden ones included.
  std::size_t count = 0;
};

Newcomers newcomers_of(const GpuObservation& seen) {
  Newcomers found;
  for (const auto& [time, processes] : seen.listings) {
    if (!seen.residents || !is_during(time, seen.run)) {
      continue;
    }
    std::set<ProcessId> named(processes.begin(), processes.end());
    std::erase_if(named,
                  [&](ProcessId p) { return p == k_hidden_process || is_resident(seen, p); });
    found.named.insert(named.begin(), named.end());
    const std::size_t hidden =
        std::max<std::ptrdiff_t>(0, std::ranges::count(processes, k_hidden_process) -
                                        entries_before(seen, k_hidden_process));
    found.count = std::max({found.count, found.named.size(), named.size() + hidden});
  }
  return found;
}

std::string name_strangers(const std::set<ProcessId>& processes) {
  return fmt::format("{} {})",
                     processes.size() == 1 ? "another process (pid" : "other processes (pids",
                     fmt::join(processes, ", "));
}

Problem shared_gpu(std::string cause) {
  return {std::move(cause),
          "find the process with nvidia-smi and stop it, or choose a free GPU with "
          "CUDA_VISIBLE_DEVICES"};
}

Problem came_during_run(std::string_view strangers, std::string_view gpu) {
  return shared_gpu(fmt::format("{} started on {} during the run", strangers, gpu));
}

/// Words for the processes that came during the run and are not the workload's, if any.
std::optional<std::string> strange_newcomers(const GpuObservation& seen) {
  if (!seen.ours) {
    return std::nullopt;
  }
  const Newcomers newcomers = newcomers_of(seen);
  std::set<ProcessId> unknown = newcomers.named;
  const bool ids_are_ours =
      std::erase_if(unknown, [&](ProcessId process) {
        return seen.ours->contains(process) || seen.descendants.contains(process);
      }) > 0;
  if (ids_are_ours && !unknown.empty()) {
    return name_strangers(unknown);
  }
  const std::size_t known = newcomers.named.size() - unknown.size();
  if (newcomers.count > std::max(seen.ours->size(), known)) {
    return "another process";
  }
  return std::nullopt;
}

}  // namespace

bool looks_busy_before(const GpuObservation& seen) {
  return seen.worked_before.empty() && was_loaded(seen);
}

bool has_newcomers(const GpuObservation& seen) {
  return newcomers_of(seen).count > 0;
}

Nanos wait_for_residents(const GpuObservation& seen, Nanos now) {
  const auto stayed = [&](ProcessId process) { return stayed_apart(seen, process, seen.run.end); };
  if (seen.divided || !seen.residents || std::ranges::none_of(*seen.residents, stayed)) {
    return {};
  }
  return std::clamp(seen.run.end + k_stamp_lag - now, Nanos{}, k_stamp_lag);
}

std::optional<Problem> find_disturbance(const GpuObservation& seen) {
  if (const std::uint64_t reasons = harmful_throttling(seen); reasons != 0) {
    return Problem{fmt::format("{} was throttled ({})", seen.name, throttle_text(reasons)),
                   "check its cooling and its power supply"};
  }
  if (looks_busy_before(seen)) {
    return shared_gpu(fmt::format("another process kept {} {}% busy before the launch", seen.name,
                                  seen.utilization_before.value_or(0)));
  }
  if (seen.divided) {
    return std::nullopt;
  }
  if (const std::set<ProcessId> working = working_residents(seen); !working.empty()) {
    return shared_gpu(fmt::format("{} worked on {}", name_strangers(working), seen.name));
  }
  if (const std::optional<std::string> strangers = strange_newcomers(seen)) {
    return came_during_run(*strangers, seen.name);
  }
  return std::nullopt;
}

GpuUse use_of(GpuObservation seen, std::string uuid) {
  GpuUse use{.uuid = std::move(uuid),
             .name = seen.name,
             .contexts = seen.ours ? seen.ours->size() : 0,
             .if_alone = find_disturbance(seen)};
  if (seen.residents && !seen.divided) {
    use.residents = seen.residents->size();
  }
  for (const ProcessListing& listing : seen.listings) {
    use.most_listed = std::max(use.most_listed, listing.processes.size());
  }
  // Without that, no newcomer is judged.
  seen.ours.reset();
  use.if_first = find_disturbance(seen);
  return use;
}

std::optional<Problem> find_disturbance(std::span<const GpuUse> uses) {
  if (uses.size() == 1) {
    return uses.front().if_alone;
  }
  // The first found the fewest there. If one of those found the GPU at rest, the others saw its
  // work.
  const GpuUse& first = *std::ranges::min_element(uses, {}, [](const GpuUse& use) {
    return std::pair(use.residents, use.if_first.has_value());
  });
  std::size_t expected = first.residents.value_or(0);
  std::size_t listed = 0;
  for (const GpuUse& use : uses) {
    expected += use.contexts;
    listed = std::max(listed, use.most_listed);
  }
  // Counted, since parts in containers know themselves by other ids than the driver does.
  if (!first.if_first && first.residents && listed > expected) {
    return came_during_run("another process", first.name);
  }
  return first.if_first;
}

}  // namespace perfgate
