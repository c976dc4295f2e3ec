#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <iterator>

#include "framework/diagnosis/bottleneck.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/kernels/kernel_class.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/model/shape_text.hpp"
#include "framework/sampling/sample_window.hpp"

namespace perfgate::diagnosis {
namespace {

/// Kernel times repeat to about this much on one machine.
constexpr double k_least_slowdown = 0.005;

std::string dimensions_text(const Dim3& size) {
  if (size.z > 1) {
    return fmt::format("{}x{}x{}", size.x, size.y, size.z);
  }
  return size.y > 1 ? fmt::format("{}x{}", size.x, size.y) : std::to_string(size.x);
}

std::vector<std::string> shape_changes(const LaunchShape& before, const LaunchShape& after) {
  std::vector<std::string> changes;
  const auto compare = [&](std::string_view what, const std::string& was, const std::string& is) {
    if (was != is) {
      changes.push_back(fmt::format("{} from {} to {}", what, was, is));
    }
  };
  const auto shared = [](const LaunchShape& shape) {
    return size_text(static_cast<double>(shape.static_shared) + shape.dynamic_shared);
  };
  compare("grid", dimensions_text(before.grid), dimensions_text(after.grid));
  compare("block", dimensions_text(before.block), dimensions_text(after.block));
  if (before.registers > 0 && after.registers > 0) {
    compare("registers", std::to_string(before.registers), std::to_string(after.registers));
  }
  compare("shared memory", shared(before), shared(after));
  return changes;
}

/// Only the heaviest of a kernel's shapes is stored, so of several, nothing is called unchanged.
std::vector<std::string> describe_launch(const Pair& pair, const LaunchShape& before,
                                         const LaunchShape& after) {
  if (before.grid == Dim3{} || after.grid == Dim3{}) {
    return {};
  }
  const std::vector<std::string> changes = shape_changes(before, after);
  const std::string were = pair.baseline->fact(k_all_registers);
  const std::string are = pair.current->fact(k_all_registers);
  const bool has_one_shape = were.empty() && are.empty();
  std::vector<std::string> sentences;
  if (!changes.empty()) {
    sentences.push_back(fmt::format("Its {}launch changed: {}.", has_one_shape ? "" : "heaviest ",
                                    fmt::join(changes, ", ")));
  } else if (has_one_shape) {
    sentences.emplace_back(before.registers > 0 && after.registers > 0
                               ? "Its grid, block, registers and shared memory are as before."
                               : "Its grid and block are as before.");
  }
  if (!were.empty() && !are.empty() && were != are && before.registers == after.registers) {
    sentences.push_back(
        fmt::format("Over all its launches, registers went from {} to {}.", were, are));
  }
  return sentences;
}

double threads_of(const LaunchShape& shape) {
  const auto volume = [](const Dim3& size) {
    return static_cast<double>(size.x) * size.y * size.z;
  };
  return volume(shape.grid) * volume(shape.block);
}

std::string kernel_advice(const KernelMove& kernel, const LaunchShape& before,
                          const LaunchShape& after) {
  if (classify_kernel(kernel.pair.name()) == KernelClass::communication) {
    return "It waits for its peers, so look for the rank that arrives late.";
  }
  if (before.block != after.block) {
    return "Try the old block size.";
  }
  if (threads_of(after) > 1.05 * threads_of(before)) {
    return "It runs more threads, so check whether its input grew.";
  }
  if (after.registers > before.registers ||
      after.static_shared + after.dynamic_shared > before.static_shared + before.dynamic_shared) {
    return "Fewer blocks may now fit on a multiprocessor: check its occupancy in Nsight Compute.";
  }
  return "Look at changes to its code and to the size and layout of its input; hardware counters "
         "show what limits it.";
}

std::optional<Cause> find_slower_kernel(const Evidence& evidence) {
  std::vector<const KernelMove*> slower;
  double time = 0;
  double net = 0;
  for (const KernelMove& kernel : evidence.kernels()) {
    net += kernel.is_steady() ? kernel.time.change() : kernel.slowdown();
    if (kernel.slowdown() > k_least_slowdown * kernel.time.before) {
      slower.push_back(&kernel);
      time += kernel.slowdown();
    }
  }
  std::ranges::stable_sort(slower, std::greater<>(), &KernelMove::slowdown);
  // Where other kernels came or went, a little movement in the rest is beside the point.
  const double others = evidence.arrived().time - evidence.left().time;
  if (slower.empty() || time < others / 10) {
    return std::nullopt;
  }
  const Ranking ranking{Ranking::By::gpu_time, current_names(slower)};
  const KernelMove& worst = *slower.front();
  std::erase_if(slower, [&](const KernelMove* kernel) {
    return kernel == &worst || kernel->slowdown() < worst.slowdown() / 10;
  });
  const LaunchShape before = parse_launch_shape(worst.pair.baseline->fact(k_shape));
  const LaunchShape after = parse_launch_shape(worst.pair.current->fact(k_shape));
  const double was = worst.time.before / worst.count.before;
  const double is = worst.time.after / worst.count.after;
  Cause cause{.headline = slower.empty() ? "A kernel got slower." : "Several kernels got slower.",
              .evidence = {fmt::format(
                  "A launch of {} went from {} to {} ({}).", name_in_prose(worst.pair.name()),
                  time_text(was), time_text(is), format_relative((is - was) / std::max(was, 1.0)))},
              .next_step = kernel_advice(worst, before, after),
              .as_symptom = time_text(time) + " more in kernels that were there before",
              .time = std::max(net, worst.slowdown()),
              .sets_off = {"lost_overlap"},
              .ranking = ranking};
  if (const std::optional<Bottleneck> bottleneck = find_bottleneck(worst)) {
    cause.evidence.push_back(bottleneck->evidence);
    cause.next_step = bottleneck->next_step.empty() ? cause.next_step : bottleneck->next_step;
  }
  std::ranges::move(describe_launch(worst.pair, before, after), std::back_inserter(cause.evidence));
  if (!slower.empty()) {
    cause.evidence.push_back(fmt::format("Also slower: {}.", kernels_text(slower)));
  }
  return cause;
}

}  // namespace

Rule slower_kernel() {
  return {.name = "slower_kernel",
          .summary = "The same kernel takes longer",
          .details =
              "The finding lists changes in the grid, block, registers and shared memory of the "
              "kernel's heaviest launch. With `counters = \"explain\"` it names the hardware "
              "counter that accounts for the time.",
          .metrics = {"kernel_time", "gpu_busy_time", "nccl_time", "nccl_transfer_time"},
          .find = find_slower_kernel};
}

}  // namespace perfgate::diagnosis
