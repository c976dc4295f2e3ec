#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "framework/base/text.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/model/shape_text.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate::diagnosis {
namespace {

constexpr double k_least_wider = 1.04;

struct Resized {
  const KernelMove* kernel = nullptr;
  /// The blocks of its main launch, over those in the baseline.
  double factor = 1;
};

/// The kernels that are launched as often as before, with the same blocks.
std::vector<Resized> comparable_kernels(const Evidence& evidence) {
  const auto blocks = [](const LaunchShape& shape) {
    return static_cast<double>(shape.grid.x) * shape.grid.y * shape.grid.z;
  };
  std::vector<Resized> kernels;
  for (const KernelMove& kernel : evidence.kernels()) {
    if (!kernel.is_steady()) {
      continue;
    }
    const LaunchShape before = parse_launch_shape(kernel.pair.baseline->fact(k_shape));
    const LaunchShape after = parse_launch_shape(kernel.pair.current->fact(k_shape));
    if (blocks(before) > 0 && before.block == after.block && before.registers == after.registers) {
      kernels.push_back({&kernel, blocks(after) / blocks(before)});
    }
  }
  return kernels;
}

std::optional<Difference> larger_batch(const Evidence& evidence) {
  for (const Difference& change : evidence.changed_loader_settings()) {
    if (change.what == "batch_size" &&
        parse_digits<int>(change.baseline).value_or(std::numeric_limits<int>::max()) <
            parse_digits<int>(change.current).value_or(0)) {
      return change;
    }
  }
  return std::nullopt;
}

/// Sets the time, the evidence and the ranking, if several kernels have more blocks.
void follow_grids(Cause& cause, const Evidence& evidence) {
  const std::vector<Resized> comparable = comparable_kernels(evidence);
  std::vector<const KernelMove*> wider;
  std::vector<double> factors;
  double time = 0;
  for (const auto& [kernel, factor] : comparable) {
    if (factor >= k_least_wider && kernel->slowdown() > 0) {
      wider.push_back(kernel);
      factors.push_back(factor);
      time += std::min(kernel->slowdown(), kernel->time.before * (factor * factor - 1));
    }
  }
  // One is slower_kernel's, since its code may merely do less in each thread.
  if (wider.size() < 2) {
    return;
  }
  const double factor = *stats::median(factors);
  // Matrix products keep their grids, or are exchanged for others, when their inputs grow.
  const Delta all = evidence.metric("kernel_time");
  const bool is_general =
      3 * wider.size() >= comparable.size() && std::abs(evidence.metric("kernel_count").change()) <=
                                                   0.15 * evidence.metric("kernel_count").before;
  cause.time =
      is_general ? std::max(time, std::min(all.rise(), all.before * (factor * factor - 1))) : time;
  cause.evidence.push_back(fmt::format(
      "{} are launched as often as before, with about {:.3g} times the blocks, and take longer.",
      kernels_text(wider), factor));
  cause.ranking = Ranking{Ranking::By::gpu_time,
                          is_general ? std::vector<std::string>() : current_names(wider)};
}

std::optional<Cause> find_larger_shapes(const Evidence& evidence) {
  Cause cause{.headline = "The same work runs on larger inputs.",
              .next_step =
                  "Find the size that grew: the batch, a length, padding or a layer's width. If "
                  "that is meant, bless.",
              .as_symptom = "larger inputs to the same kernels",
              .likely = true,
              .sets_off = {"memory_growth", "kernel_swap", "slower_kernel"}};
  follow_grids(cause, evidence);
  if (const std::optional<Difference> batch = larger_batch(evidence)) {
    cause.evidence.push_back(fmt::format("The DataLoader's batch_size went from {} to {}.",
                                         batch->baseline, batch->current));
    cause.next_step = "If that is meant, gate a rate such as samples a second, and bless.";
    cause.sets_off.insert(cause.sets_off.end(),
                          {"data_loading_stall", "extra_copy", "host_slowdown"});
    cause.standing = Standing::behind_symptoms;
    return cause;
  }
  if (cause.time <= evidence.metric("kernel_time").rise() / 3) {
    return std::nullopt;
  }
  if (evidence.metric("memcpy_count").rise() == 0) {
    cause.sets_off.emplace_back("extra_copy");
  }
  return cause;
}

}  // namespace

Rule larger_shapes() {
  return {.name = "larger_shapes",
          .summary = "The same kernels run on larger inputs",
          .details =
              "Several kernels are launched as often as before but with more blocks, or a "
              "DataLoader's batches grew.",
          .metrics = {"kernel_time", "gpu_busy_time"},
          .find = find_larger_shapes};
}

}  // namespace perfgate::diagnosis
