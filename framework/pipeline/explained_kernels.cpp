#include "framework/pipeline/explained_kernels.hpp"

#include <algorithm>

#include "framework/compare/kernel_pairs.hpp"
#include "framework/diagnosis/alarms.hpp"
#include "framework/gate/judge.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_most_explained = 10;

/// The first few kernels by `weight`, of those that have any.
template <typename Weight>
std::vector<Pair> first_by(const Diff& diff, Weight weight) {
  std::vector<Pair> pairs;
  std::ranges::copy_if(diff.kernels(), std::back_inserter(pairs),
                       [&](const Pair& pair) { return weight(pair) > 0; });
  std::ranges::stable_sort(pairs, std::greater<>(), weight);
  pairs.resize(std::min(pairs.size(), k_most_explained));
  return pairs;
}

double time_added_by_slowing(const Pair& pair) {
  const KernelWork before = typical_work(pair.baseline);
  const KernelWork after = typical_work(pair.current);
  return before.count > 0 ? after.time - before.time * after.count / before.count : 0;
}

}  // namespace

std::vector<std::string> heaviest_kernels(const Measurement& measurement) {
  const auto time_of = [](const Pair& pair) { return typical_work(pair.current).time; };
  return names_on(&Pair::current, first_by({nullptr, measurement}, time_of));
}

std::vector<Pair> slower_kernels(const Workload& workload, const Diff& diff, const Policy& policy) {
  if (!workload.explain || diff.current.problem) {
    return {};
  }
  const std::vector<Check> checks = check_budgets(workload.budgets, diff, policy);
  const std::set<std::string_view> alarms = diagnosis::alarms_in(checks);
  const bool is_of_kernels = alarms.contains("kernel_time") || alarms.contains("gpu_busy_time");
  return is_of_kernels ? first_by(diff, time_added_by_slowing) : std::vector<Pair>();
}

std::vector<std::string> names_on(PairSide side, std::span<const Pair> pairs) {
  std::vector<std::string> names(pairs.size());
  std::ranges::transform(pairs, names.begin(),
                         [&](const Pair& pair) { return (pair.*side)->subject.name; });
  return names;
}

}  // namespace perfgate
