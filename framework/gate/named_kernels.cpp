#include "framework/gate/named_kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <span>

#include "framework/compare/kernel_pairs.hpp"
#include "framework/kernels/kernel_names.hpp"

namespace perfgate {
namespace {

/// Without a baseline, each kernel stands for itself on both sides.
std::vector<KernelPair> family_of(const Scope& scope, const Run* baseline, const Run& current) {
  const auto is_namesake = [&](const KernelSummary& kernel) {
    return kernel_matches(scope.pattern, kernel.name) &&
           !kernel_matches_as_written(scope.pattern, kernel.name);
  };
  const Run& before = baseline != nullptr ? *baseline : current;
  if (std::ranges::none_of(before.kernels, is_namesake) &&
      std::ranges::none_of(current.kernels, is_namesake)) {
    return {};
  }
  std::vector<KernelPair> family = pair_kernels(before, current);
  std::erase_if(
      family, [&](const KernelPair& pair) { return !kernel_matches(scope.pattern, pair.name()); });
  return family;
}

Series sum_of(const Budget& budget, std::span<const KernelPair> pairs,
              const KernelSummary* KernelPair::* side) {
  Series series{.metric = budget.metric, .scope = budget.scope};
  for (const KernelPair& pair : pairs) {
    const KernelSummary& kernel = *(pair.*side);
    const std::vector<double>& values =
        budget.metric == "kernel_count" ? kernel.counts : kernel.times;
    series.samples.resize(values.size());
    std::ranges::transform(series.samples, values, series.samples.begin(), std::plus<>());
  }
  return series;
}

}  // namespace

std::vector<KernelSeries> named_kernels(const Budget& budget, const Run* baseline,
                                        const Run& current) {
  const bool is_summed = budget.metric == "kernel_time" || budget.metric == "gpu_busy_time" ||
                         budget.metric == "kernel_count";
  if (budget.scope.kind != Scope::Kind::kernel || !is_summed ||
      !has_samples(current, budget.metric, budget.scope)) {
    return {};
  }
  std::vector<KernelPair> family = family_of(budget.scope, baseline, current);
  if (family.size() < 2) {
    return {};
  }
  std::erase_if(family, [](const KernelPair& pair) { return pair.baseline == nullptr; });
  std::vector<KernelPair> named;
  std::ranges::copy_if(family, std::back_inserter(named), [&](const KernelPair& pair) {
    return kernel_matches_as_written(budget.scope.pattern, pair.baseline->name);
  });
  const auto lost_launches = [](const KernelPair& pair) {
    return typical_work(pair.current).count < typical_work(pair.baseline).count;
  };
  if (std::ranges::any_of(named.empty() ? family : named, lost_launches)) {
    return {};
  }
  const auto series_of = [&](std::span<const KernelPair> pairs, std::string note) {
    return KernelSeries{baseline != nullptr
                            ? std::optional(sum_of(budget, pairs, &KernelPair::baseline))
                            : std::nullopt,
                        sum_of(budget, pairs, &KernelPair::current), std::move(note)};
  };
  if (!named.empty()) {
    const std::string& name = named.front().name();
    return {series_of(named, kernel_matches_as_written(budget.scope.pattern, name)
                                 ? ""
                                 : "it is now called " + name_in_prose(name))};
  }
  std::vector<KernelSeries> each;
  each.reserve(family.size());
  for (const KernelPair& pair : family) {
    each.push_back(series_of(
        {&pair, 1}, fmt::format("no kernel has that number, so this is the worst of its family, {}",
                                name_in_prose(pair.name()))));
  }
  return each;
}

}  // namespace perfgate
