#include "framework/pipeline/shards/shards.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/pipeline/selection.hpp"
#include "framework/system/git.hpp"

namespace perfgate {
namespace {

/// Exact, and the same however the budgets were spelled or ordered.
std::string budgets_in_words(const Workload& workload) {
  std::set<std::string> budgets;
  for (const Budget& budget : workload.budgets) {
    std::string text(trim(to_string(budget.scope) + " " + budget.metric));
    for (const auto& [key, bound] : {std::pair("max", budget.max), {"min", budget.min}}) {
      text += bound ? fmt::format(" {} {}", key, *bound) : "";
    }
    for (const auto& [key, change] :
         {std::pair("max_increase", budget.max_increase), {"max_decrease", budget.max_decrease}}) {
      if (change) {
        text += change->relative ? fmt::format(" {} {:.12g}%", key, change->amount * 100)
                                 : fmt::format(" {} {}", key, change->amount);
      }
    }
    budgets.insert(text + manner_of(budget, metric_of(budget).unit) +
                   (budget.gate ? "" : " without gating"));
  }
  return budgets.empty() ? "the defaults" : fmt::format("{}", fmt::join(budgets, ", "));
}

}  // namespace

Shard plan_shard(std::string_view text, const std::vector<Workload>& workloads) {
  const std::vector<std::string_view> numbers = split(text, '/');
  Shard shard{.index = parse_digits<int>(numbers.front()).value_or(0),
              .count = parse_digits<int>(numbers.back()).value_or(0)};
  if (numbers.size() != 2 || shard.index < 1 || shard.index > shard.count) {
    throw Error("--shard", fmt::format("'{}' names no shard", text),
                "write I/N with I from 1 to N, as in 2/4");
  }
  std::multimap<std::string, std::string> budgets;
  for (const Workload& workload : workloads) {
    budgets.emplace(Title{workload.suite, workload.name}.text(), budgets_in_words(workload));
  }
  for (const auto& [title, words] : budgets) {
    shard.plan.push_back(title);
    shard.budgets.push_back(words);
  }
  shard.commit = git_revision(workloads.at(0).folder).commit;
  return shard;
}

}  // namespace perfgate
