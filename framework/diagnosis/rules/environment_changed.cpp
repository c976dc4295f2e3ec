#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

/// Host-bound code has been seen to differ by a fifth between machines; this is far beyond that.
constexpr double k_most_by_machine = 0.6;

std::optional<Cause> find_environment_changed(const Evidence& evidence) {
  std::vector<std::string> changes;
  bool host_changed = false;
  bool stack_changed = false;
  for (const auto& [what, before, after] : evidence.differences()) {
    const bool of_host = what.starts_with("CPU");
    const bool of_stack = what == "driver" || what == "CUDA" || what == "GPU";
    if (of_host || of_stack || what.starts_with("env ")) {
      const auto or_unset = [](const std::string& value) {
        return value.empty() ? "unset" : value;
      };
      changes.push_back(fmt::format("{} from {} to {}", what, or_unset(before), or_unset(after)));
      host_changed |= of_host;
      stack_changed |= of_stack;
    }
  }
  if (changes.empty()) {
    return std::nullopt;
  }
  Cause cause{.headline = "The environment changed.",
              .evidence = {fmt::format("Since the baseline: {}.", fmt::join(changes, "; "))},
              .next_step = host_changed || stack_changed
                               ? "To tell that from the code, measure both sides here with "
                                 "--against REF; if it is the cause, bless."
                               : "Run again with the old values to tell that from the code."};
  if (stack_changed && evidence.has_same_code()) {
    cause.evidence.emplace_back("The commit and the command are the same.");
    cause.time = std::max(0.0, evidence.added_time());
    cause.sets_off = {"kernel_swap", "slower_kernel", "host_slowdown"};
  } else if (host_changed && evidence.added_time() < k_most_by_machine * evidence.length_before()) {
    cause.time =
        evidence.has_gpu() ? evidence.added_host_idle() : evidence.metric("wall_time").rise();
    cause.likely = true;
    cause.sets_off = {"host_slowdown"};
  }
  return cause;
}

}  // namespace

Rule environment_changed() {
  return {.name = "environment_changed",
          .summary = "The driver, the machine or a variable differs",
          .details =
              "The finding comes first if the driver changed while the commit and the command did "
              "not, or if other processors can explain a slower host.",
          .metrics = {},
          .find = find_environment_changed};
}

}  // namespace perfgate::diagnosis
