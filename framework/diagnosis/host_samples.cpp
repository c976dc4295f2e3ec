#include "framework/diagnosis/host_samples.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "framework/origins/costs.hpp"

namespace perfgate::diagnosis {
namespace {

bool ends_in_file_call(const Stack& stack, const Origins& side) {
  constexpr auto calls = std::to_array<std::string_view>(
      {".dump(", ".write(", ".writelines(", ".write_text(", ".write_bytes(", ".read_text(",
       ".read_bytes(", "fsync(", "shutil.copy", ".to_csv(", ".to_parquet(", ".savefig(",
       "save_pretrained(", "save_checkpoint(", "fwrite(", "fread("});
  for (const std::uint32_t index : std::views::reverse(stack.lines)) {
    if (const std::string& text = side.lines[index].text; !text.empty()) {
      return std::ranges::any_of(
          calls, [&](std::string_view call) { return text.find(call) != std::string::npos; });
    }
  }
  return false;
}

}  // namespace

AddedHostTime added_host_time(const Evidence& evidence) {
  const OriginDiff* diff = evidence.origins();
  if (diff == nullptr) {
    return {};
  }
  double all = 0;
  double blocked = 0;
  double at_file_calls = 0;
  std::map<std::string, double> by_operator;
  const auto count = [&](const Origins& side, double weight) {
    for (const Stack& stack : side.stacks) {
      all += weight * host_time_of(stack.costs);
      blocked += weight * cost_of(stack.costs, costs::k_blocked);
      at_file_calls += ends_in_file_call(stack, side) ? weight * host_time_of(stack.costs) : 0;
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
  AddedHostTime added{.blocked = std::clamp(blocked / all, 0.0, 1.0),
                      .computing = std::clamp(1 - blocked / all, 0.0, 1.0),
                      .at_file_calls = std::clamp(at_file_calls / all, 0.0, 1.0)};
  for (const auto& [name, time] : by_operator) {
    if (!name.empty() && time / all > std::max(0.5, added.in_operator)) {
      added.operator_name = name;
      added.in_operator = std::min(1.0, time / all);
    }
  }
  return added;
}

}  // namespace perfgate::diagnosis
