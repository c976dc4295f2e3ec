#include "framework/diagnosis/host_samples.hpp"

#include <algorithm>
#include <map>

#include "framework/origins/costs.hpp"

namespace perfgate::diagnosis {

AddedHostTime added_host_time(const Evidence& evidence) {
  const OriginDiff* diff = evidence.origins();
  if (diff == nullptr) {
    return {};
  }
  double all = 0;
  double blocked = 0;
  std::map<std::string, double> by_operator;
  const auto count = [&](const Origins& side, double weight) {
    for (const Stack& stack : side.stacks) {
      all += weight * host_time_of(stack.costs);
      blocked += weight * cost_of(stack.costs, costs::k_blocked);
      by_operator[stack.operator_name] += weight * host_time_of(stack.costs);
    }
  };
  count(diff->current, 1);
  count(diff->baseline, -diff->scale);
  // One run a side that shows less than this has not shown the slowdown.
  constexpr double least_samples = 10;
  if (all <= std::max(least_samples * diff->current.sample_period, evidence.added_time() / 2)) {
    return {};
  }
  AddedHostTime added{.blocked = std::clamp(blocked / all, 0.0, 1.0)};
  for (const auto& [name, time] : by_operator) {
    if (!name.empty() && time / all > std::max(0.5, added.in_operator)) {
      added.operator_name = name;
      added.in_operator = std::min(1.0, time / all);
    }
  }
  return added;
}

}  // namespace perfgate::diagnosis
