#include "framework/gate/kernel_scopes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/base/text.hpp"
#include "framework/compare/kernel_pairs.hpp"
#include "framework/compare/renamed_kernels.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/metrics/counters.hpp"

namespace perfgate {
namespace {

const char* quantity_of(const Budget& budget) {
  return budget.metric == "kernel_count" ? k_count : k_time;
}

bool is_measured_glob(const Budget& budget, const Sides& sum) {
  return budget.scope.kind == Scope::Kind::kernel && sum.current && !sum.current->samples.empty();
}

/// Empty if the glob takes in no namesake. Uncompared, each kernel stands for itself on both sides.
std::vector<Pair> family_of(const std::string& glob, const Diff& diff, bool is_compared) {
  const auto is_namesake = [&](const Record* kernel) {
    return kernel != nullptr && kernel_matches(glob, kernel->subject.name) &&
           !kernel_matches_as_written(glob, kernel->subject.name);
  };
  std::vector<Pair> family;
  bool has_namesakes = false;
  for (Pair pair : diff.kernels()) {
    pair.baseline = is_compared ? pair.baseline : pair.current;
    if ((is_compared || pair.current != nullptr) && kernel_matches(glob, pair.name())) {
      has_namesakes = has_namesakes || is_namesake(pair.baseline) || is_namesake(pair.current);
      family.push_back(pair);
    }
  }
  return has_namesakes ? family : std::vector<Pair>();
}

double added_launches(const Pair& pair) {
  return typical_work(pair.current).count - typical_work(pair.baseline).count;
}

/// What the named kernels lost may have gone to their namesakes, or out of the glob.
Sides with_heirs(Sides named, std::span<const Pair> namesakes, const Budget& budget,
                 const Diff& diff) {
  for (const Pair& pair : namesakes) {
    if (added_launches(pair) > 0) {
      add_to(named.current->samples, pair.current, quantity_of(budget),
             added_launches(pair) / typical_work(pair.current).count);
      named.note = "this counts the launches that its namesakes gained";
    }
  }
  return with_successors(budget, named, diff).value_or(named);
}

}  // namespace

Sides sides_of(std::span<const Pair> kernels, const Budget& budget, const Diff& diff,
               bool compares) {
  const auto [before, after] = diff.totals(kernels, quantity_of(budget));
  return {compares ? std::optional(Series{before}) : std::nullopt, Series{after}};
}

NamedKernels named_kernels(const Budget& budget, const Sides& sum, const Diff& diff) {
  const std::string& glob = budget.scope.pattern;
  const bool is_summed = budget.metric == "kernel_time" || budget.metric == "gpu_busy_time" ||
                         budget.metric == "kernel_count";
  std::vector<Pair> family = is_summed && is_measured_glob(budget, sum)
                                 ? family_of(glob, diff, sum.baseline.has_value())
                                 : std::vector<Pair>();
  if (family.size() < 2) {
    return {};
  }
  const auto sum_of = [&](std::span<const Pair> pairs) {
    return sides_of(pairs, budget, diff, sum.baseline.has_value());
  };
  const auto namesakes = std::ranges::stable_partition(family, [&](const Pair& pair) {
    return pair.baseline != nullptr && kernel_matches_as_written(glob, pair.baseline->subject.name);
  });
  const std::span<const Pair> named(family.begin(), namesakes.begin());
  const auto lost_some = [](const Pair& pair) { return added_launches(pair) < 0; };
  if (named.empty()) {
    NamedKernels each{.are_complete = std::ranges::none_of(family, lost_some)};
    for (const Pair& pair : family) {
      if (pair.on_both_sides() && (each.are_complete || added_launches(pair) == 0)) {
        each.parts.emplace_back(sum_of({&pair, 1})).note =
            "no kernel has that number, so this is the worst of its family, " +
            name_in_prose(pair.name());
      }
    }
    return each;
  }
  if (std::ranges::none_of(named, &Pair::on_both_sides)) {
    return {};
  }
  Sides own = sum_of(named);
  if (const std::string& name = named.front().name(); !kernel_matches_as_written(glob, name)) {
    own.note = "it is now called " + name_in_prose(name);
  }
  return {{std::ranges::any_of(named, lost_some) ? with_heirs(own, namesakes, budget, diff) : own},
          true};
}

std::optional<Sides> with_successors(const Budget& budget, Sides sum, const Diff& diff) {
  // nccl_time knows its kernels by their names, whatever the glob.
  if (!is_measured_glob(budget, sum) || budget.metric == "nccl_time" ||
      find_counter(budget.metric)) {
    return std::nullopt;
  }
  const std::vector<Successor> successors = find_successors(budget.scope, diff);
  if (successors.empty()) {
    return std::nullopt;
  }
  double time = 0;
  for (const Successor& successor : successors) {
    add_to(sum.current->samples, successor.kernel, quantity_of(budget), successor.share);
    time += successor.time();
  }
  sum.has_successors = true;
  sum.note = fmt::format(
      "the glob lost {} of its launches, so this counts {} of new work outside it: {}{}",
      format_value(std::ceil(lost_launches(budget.scope, diff)), Unit::count),
      format_value(time, Unit::nanoseconds), name_in_prose(successors.front().kernel->subject.name),
      successors.size() > 1 ? " and " + counted(successors.size() - 1, "other kernel") : "");
  return sum;
}

}  // namespace perfgate
