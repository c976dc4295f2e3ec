#include "framework/origins/summary.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/origins/costs.hpp"
#include "framework/origins/line_digests.hpp"
#include "framework/origins/source_stacks.hpp"
#include "framework/stats/summary.hpp"
#include "framework/trace/steps.hpp"

namespace perfgate {
namespace {

/// So many stacks and lines are kept whole, and twice as many in all.
constexpr std::size_t k_most_whole = 400;
constexpr std::size_t k_most_modules = 800;
constexpr std::size_t k_most_digest_bytes = 24'000;

/// Stacks by their lines and operator.
using StackSet = std::map<std::pair<std::vector<std::uint32_t>, std::string>, Stack>;

void merge_into(StackSet& set, Stack stack) {
  Stack& sum = set[{stack.lines, stack.operator_name}];
  add_costs(sum.costs, stack.costs);
  sum.modules.merge(stack.modules);
  sum.kernels.merge(stack.kernels);
  sum.lines = std::move(stack.lines);
  sum.operator_name = std::move(stack.operator_name);
}

/// The values of `entries` by the largest share that each has in any cost, the heaviest first.
template <typename Entries, typename CostsOf>
auto by_weight(Entries& entries, CostsOf costs_of) {
  Costs totals;
  for (const auto& entry : entries) {
    add_costs(totals, costs_of(entry));
  }
  std::multimap<double, typename Entries::value_type*, std::greater<>> ranked;
  for (auto& entry : entries) {
    double weight = 0;
    for (const auto& [name, amount] : costs_of(entry)) {
      weight = std::max(weight, amount / totals[name]);
    }
    ranked.emplace(weight, &entry);
  }
  return ranked;
}

/// Stacks with no more than a bounded number of lines.
class BoundedStacks {
 public:
  /// Takes `stack` unless that would make either number exceed `most`.
  bool take(Stack& stack, std::size_t most) {
    const auto is_new = [&](std::uint32_t line) { return !lines_.contains(line); };
    if (!stacks_.contains({stack.lines, stack.operator_name}) && !stack.lines.empty() &&
        (stacks_.size() >= most ||
         lines_.size() + std::ranges::count_if(stack.lines, is_new) > most)) {
      return false;
    }
    lines_.insert(stack.lines.begin(), stack.lines.end());
    merge_into(stacks_, std::move(stack));
    return true;
  }

  void move_to(Origins& origins, std::span<const SourceLine> lines) {
    std::map<std::uint32_t, std::uint32_t> ids;
    for (const std::uint32_t line : lines_) {
      ids[line] = static_cast<std::uint32_t>(origins.lines.size());
      origins.lines.push_back(lines[line]);
    }
    for (auto& [key, stack] : stacks_) {
      std::ranges::transform(stack.lines, stack.lines.begin(),
                             [&](std::uint32_t line) { return ids[line]; });
      origins.stacks.push_back(std::move(stack));
    }
  }

 private:
  StackSet stacks_;
  std::set<std::uint32_t> lines_;
};

void keep_heaviest(Origins& origins, StackSet& all, std::span<const SourceLine> lines) {
  BoundedStacks kept;
  for (auto& [weight, entry] :
       by_weight(all, [](const auto& one) -> const Costs& { return one.second.costs; })) {
    Stack& stack = entry->second;
    if (kept.take(stack, k_most_whole)) {
      continue;
    }
    const std::uint32_t answering = stack.lines[*answering_frame(stack, lines)];
    std::erase_if(stack.lines,
                  [&](std::uint32_t line) { return lines[line].in_library && line != answering; });
    if (!kept.take(stack, 2 * k_most_whole)) {
      Stack rest{.costs = std::move(stack.costs)};
      kept.take(rest, 0);
    }
  }
  kept.move_to(origins, lines);
}

void keep_heaviest(std::map<std::string, Costs>& modules) {
  std::map<std::string, Costs> kept;
  for (const auto& [weight, entry] :
       by_weight(modules, [](const auto& one) -> const Costs& { return one.second; })) {
    if (kept.size() < k_most_modules) {
      kept.insert(*entry);
    }
  }
  modules = std::move(kept);
}

Costs rounded(Costs spent) {
  for (auto& [name, amount] : spent) {
    amount = std::round(amount);
  }
  std::erase_if(spent, [](const auto& cost) { return cost.second <= 0; });
  return spent;
}

void add_digests(Origins& origins, SourceTree& tree) {
  std::size_t size = 0;
  for (const SourceLine& line : origins.lines) {
    if (!line.text.empty() && !origins.digests.contains(line.file) && size < k_most_digest_bytes) {
      std::string digests = digests_of(tree.lines_of(line.file));
      if (size + digests.size() <= k_most_digest_bytes) {
        size += digests.size();
        origins.digests[line.file] = std::move(digests);
      }
    }
  }
}

double sample_period_of(const Trace& trace) {
  std::vector<double> lengths;
  for (const Span& sample : host_samples_of(trace)) {
    lengths.push_back(static_cast<double>(sample.time.duration().count()));
  }
  return std::round(stats::median(lengths).value_or(0));
}

}  // namespace

void require_stacks(const Trace& trace) {
  const auto spot = std::ranges::find(trace.blind_spots, Activity::stacks, &BlindSpot::activity);
  if (spot != trace.blind_spots.end()) {
    throw InvalidRun({spot->cause});
  }
  if (!trace.captured.has(Activity::stacks)) {
    throw InvalidRun({"no stacks were recorded",
                      "origins take the probe, or traces from 'profile --trace stacks'"});
  }
}

Origins summarise_origins(const TraceView& window, SourceTree& tree) {
  const Trace& trace = *window.trace;
  Origins origins{.wall_time = static_cast<double>(window.extent.length().count()),
                  .sample_period = sample_period_of(trace)};
  if (const std::size_t steps = most_steps(steps_within(window)); steps > 0) {
    origins.steps = static_cast<int>(steps);
  }
  SourceStacks reader(trace, tree);
  StackSet all;
  for (const auto& [context, spending] : spending_in(window)) {
    Stack stack = reader.read(context);
    stack.costs = rounded(spending.costs);
    for (const NameId kernel : spending.kernels) {
      stack.kernels.insert(valid_utf8(trace.names[kernel]));
    }
    for (const std::string& module : stack.modules) {
      add_costs(origins.modules[module],
                rounded({{costs::k_gpu_time, cost_of(stack.costs, costs::k_gpu_time)},
                         {costs::k_running, cost_of(stack.costs, costs::k_running)},
                         {costs::k_blocked, cost_of(stack.costs, costs::k_blocked)},
                         {costs::k_syncs, cost_of(stack.costs, costs::k_syncs)}}));
    }
    if (!stack.costs.empty()) {
      merge_into(all, std::move(stack));
    }
  }
  keep_heaviest(origins, all, reader.lines());
  keep_heaviest(origins.modules);
  add_digests(origins, tree);
  return origins;
}

void add_origins(Origins& sum, Origins more) {
  std::vector<SourceLine> lines;
  std::map<std::tuple<std::string, int, std::string>, std::uint32_t> ids;
  StackSet all;
  for (Origins* origins : {&sum, &more}) {
    std::vector<std::uint32_t> new_ids;
    for (SourceLine& line : std::exchange(origins->lines, {})) {
      const auto [known, is_new] =
          ids.try_emplace({line.file, line.line, line.function}, lines.size());
      new_ids.push_back(known->second);
      if (is_new) {
        lines.push_back(std::move(line));
      }
    }
    for (Stack& stack : std::exchange(origins->stacks, {})) {
      std::ranges::transform(stack.lines, stack.lines.begin(),
                             [&](std::uint32_t line) { return new_ids[line]; });
      merge_into(all, std::move(stack));
    }
  }
  keep_heaviest(sum, all, lines);
  for (const auto& [module, spent] : more.modules) {
    add_costs(sum.modules[module], spent);
  }
  keep_heaviest(sum.modules);
  sum.digests.merge(more.digests);
  sum.wall_time = std::max(sum.wall_time, more.wall_time);
  sum.steps = std::max(sum.steps, more.steps);
  sum.sample_period = std::max(sum.sample_period, more.sample_period);
}

}  // namespace perfgate
