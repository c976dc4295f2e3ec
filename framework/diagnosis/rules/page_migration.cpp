#include <fmt/format.h>

#include <algorithm>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/sampling/driver_habits.hpp"

namespace perfgate::diagnosis {
namespace {

/// Faults take much longer to serve than their pages take to move.
constexpr double k_cost_of_faults = 20;

std::optional<Cause> find_page_migration(const Evidence& evidence) {
  const Subject migrations{subjects::k_driver, driver_habits::k_migrations};
  Cause cause{.next_step =
                  "Keep the host from touching that memory between kernels, prefetch it with "
                  "cudaMemPrefetchAsync, or use device memory and copy.",
              .sets_off = {"data_loading_stall", "extra_copy", "slower_kernel", "lost_overlap",
                           "host_slowdown"}};
  const Record* now = evidence.current().find(migrations);
  if (now != nullptr && now->facts.contains(driver_habits::k_untraced)) {
    const Record* before = evidence.baseline().find(migrations);
    const bool is_new =
        before != nullptr && before->facts.empty() &&
        std::ranges::all_of(before->samples(k_bytes), [](double bytes) { return bytes == 0; });
    cause.headline = "Managed memory likely moves between host and GPU.";
    cause.evidence = {
        fmt::format("The program {}uses managed memory, whose migrations could not be traced.",
                    is_new ? "now " : "")};
    cause.as_symptom = "page faults on managed memory, which could not be traced";
    cause.likely = true;
    cause.standing = is_new ? Standing::behind_symptoms : Standing::suspect;
    return cause;
  }
  const Delta bytes = evidence.figure(migrations, k_bytes, Noise::host);
  if (bytes.rise() == 0 || bytes.rise() < evidence.metric("memcpy_bytes").rise() / 2) {
    return std::nullopt;
  }
  std::vector<const KernelMove*> slower;
  for (const KernelMove& kernel : evidence.kernels()) {
    if (kernel.slowdown() > evidence.added_time() / 10 && kernel.slowdown() > 0) {
      slower.push_back(&kernel);
    }
  }
  cause.headline = "Managed memory moves between host and GPU.";
  cause.evidence = {fmt::format("Migrated pages went {}.", from_to(bytes, Unit::bytes))};
  if (!slower.empty()) {
    cause.evidence.push_back(
        fmt::format("Kernels that wait for them take longer: {}.", kernels_text(slower)));
    cause.ranking = Ranking{Ranking::By::gpu_time, current_names(slower)};
  }
  cause.as_symptom = size_text(bytes.rise()) + " more of migrated pages";
  cause.time = std::min(k_cost_of_faults * evidence.figure(migrations, k_time, Noise::host).rise(),
                        evidence.metric("gpu_busy_time").rise() + evidence.added_host_idle());
  return cause;
}

}  // namespace

Rule page_migration() {
  return {.name = "page_migration",
          .summary = "Managed memory moves between host and GPU",
          .details =
              "More pages migrate, by faults or by prefetches. Where CUPTI cannot trace that, the "
              "finding says so.",
          .metrics = {"memcpy_bytes", "memcpy_count", "memcpy_time", "h2d_bytes", "d2h_bytes"},
          .find = find_page_migration};
}

}  // namespace perfgate::diagnosis
