#include "framework/suite/budgets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>

#include "framework/metrics/metric.hpp"
#include "framework/suite/hints.hpp"
#include "framework/suite/limits.hpp"

namespace perfgate::suite_file {
namespace {

constexpr auto k_scope_hint =
    R"(list budgets in it, such as kernel_time = { max_increase = "2%" })";

/// The names of the metrics that pass `test`, for a hint.
template <typename Test>
std::string metrics_where(Test test) {
  std::vector<std::string_view> names = metric_names();
  std::erase_if(names, [&](std::string_view name) { return !test(*find_metric(name)); });
  return fmt::format("{}", fmt::join(names, ", "));
}

/// Whether `entry` holds budgets, as the second half of `[workload.ranges.model.forward]` does.
bool holds_budgets(const Entry& entry) {
  return entry.node().is_table() && std::ranges::any_of(entry.entries(""), [](const Entry& inner) {
           return find_metric(inner.key()) != nullptr;
         });
}

Unit unit_of(const Entry& entry, const Scope& scope) {
  if (scope.kind == Scope::Kind::benchmark) {
    return benchmark_metric(entry.key()).unit;
  }
  const std::optional<Metric> metric = metric_in(scope.kind, entry.key());
  if (!metric && entry.key().find("__") != std::string::npos) {
    fail(entry.key_place(), fmt::format("unknown metric '{}'", entry.key()),
         fmt::format(R"(a Perfworks name needs an ending, and quotes: "{}.sum")", entry.key()));
  }
  if (!metric && scope.has_glob() && holds_budgets(entry)) {
    fail(entry.key_place(), fmt::format("unknown metric '{}'", entry.key()),
         fmt::format(R"(a glob with a dot needs quotes: "{}.{}")", scope.pattern, entry.key()));
  }
  if (!metric) {
    unknown_key(entry, metric_names(), "metric");
  }
  if (!metric->applies_to(scope.kind)) {
    fail(entry.key_place(),
         fmt::format("{} cannot be measured for '{}'", metric->name, to_string(scope)),
         fmt::format("move it to [workload.budgets]; this scope takes {}",
                     metrics_where([&](const Metric& m) { return m.applies_to(scope.kind); })));
  }
  return metric->unit;
}

std::vector<Entry> required_entries(const Entry& table, std::string_view hint) {
  std::vector<Entry> entries = table.entries(hint);
  if (entries.empty()) {
    fail(table.value_place(), fmt::format("the table '{}' is empty", table.key()),
         fmt::format("remove it, or {}", hint));
  }
  return entries;
}

/// A counter can have any name, so a misspelt time shows only in the unit of its limit.
Budget read_budget(const Entry& entry, const Scope& scope) {
  const Unit unit = unit_of(entry, scope);
  try {
    return read_limits(entry, unit);
  } catch (const Error& error) {
    if (scope.kind != Scope::Kind::benchmark || unit != Unit::number) {
      throw;
    }
    throw Error(error.place(), error.cause(),
                fmt::format("{}; '{}' is taken for a counter, since the times are real_time, "
                            "cpu_time, batch_time and, under the probe, kernel_time",
                            error.hint(), entry.key()));
  }
}

void check_each(const Budget& budget) {
  const bool is_summed = budget.metric == "kernel_time" || budget.metric == "kernel_count";
  if (metric_of(budget).is_counter() || (budget.scope.kind == Scope::Kind::kernel && !is_summed)) {
    fail(budget.place,
         fmt::format("{} cannot be checked for each name of '{}'", budget.metric,
                     to_string(budget.scope)),
         "move it to a table without 'each', whose glob is spelled otherwise");
  }
}

void read_scope(const Entry& table, const Scope& scope, std::vector<WrittenBudget>& budgets) {
  std::vector<Entry> entries = required_entries(table, k_scope_hint);
  bool each = false;
  if (const auto key = std::ranges::find(entries, "each", &Entry::key);
      key != entries.end() &&
      (scope.kind == Scope::Kind::range || scope.kind == Scope::Kind::kernel ||
       scope.kind == Scope::Kind::module)) {
    each = key->boolean("write each = true, without quotes");
    entries.erase(key);
  }
  if (entries.empty()) {
    fail(table.value_place(), fmt::format("the table '{}' has no budget", table.key()),
         k_scope_hint);
  }
  for (const Entry& entry : entries) {
    Budget budget = read_budget(entry, scope);
    budget.scope = scope;
    budget.each = each;
    if (each) {
      check_each(budget);
    }
    budgets.push_back({std::move(budget), table.key_place()});
  }
}

[[noreturn]] void refuse_unavailable(const Budget& budget, Source source) {
  const std::string_view name = k_source_names.of(source);
  if (budget.scope.kind == Scope::Kind::figure) {
    fail(budget.place, "recorded traces have no output to take a figure from",
         "give the workload a 'command'");
  }
  if (budget.scope.kind == Scope::Kind::benchmark) {
    std::vector<std::string_view> own{"real_time"};
    if (source == Source::probe) {
      own.insert(own.end(), k_per_call_metrics.begin(), k_per_call_metrics.end());
    }
    fail(budget.place, fmt::format("a {} workload's benchmarks have no {}", name, budget.metric),
         fmt::format(R"(they have {}; for results that the command writes to $PERFGATE_RESULTS, )"
                     R"(set source = "file")",
                     fmt::join(own, ", ")));
  }
  fail(budget.place,
       fmt::format("a {} workload cannot measure {}", name,
                   budget.scope.kind == Scope::Kind::kernel ? "kernels" : budget.metric),
       fmt::format(R"(set source = "probe", or budget what a {} workload has: {})", name,
                   metrics_where([&](const Metric& m) { return m.available_from(source); })));
}

Budget with_expanded_scope(const WrittenBudget& written, const Expander& expander) {
  Budget budget = written.budget;
  if (budget.scope.has_glob()) {
    budget.scope.pattern =
        expander.expand_public({budget.scope.pattern, written.scope_place}).value;
    if (budget.scope.pattern.empty()) {
      fail(written.scope_place, "the glob is empty", R"(write a name, or "*" to match all)");
    }
  }
  return budget;
}

}  // namespace

void read_budgets(const Entry& entry, Scope::Kind kind, std::vector<WrittenBudget>& budgets) {
  if (const Scope scope{kind}; !scope.has_glob()) {
    read_scope(entry, scope, budgets);
    return;
  }
  const std::string hint =
      fmt::format(R"(put budgets under a header with a glob: [workload.{}."GLOB"])", entry.key());
  for (const Entry& table : required_entries(entry, hint)) {
    if ((find_metric(table.key()) != nullptr || table.key() == "real_time") &&
        !holds_budgets(table)) {
      fail(table.key_place(), fmt::format("the budget for {} has no glob", table.key()), hint);
    }
    if (!table.node().is_table()) {
      table.wrong_type("a table", misplaced_hint(table.key()).value_or(hint));
    }
    read_scope(table, {kind, table.key()}, budgets);
  }
}

std::vector<Budget> resolve_budgets(const std::vector<WrittenBudget>& written, Source source,
                                    const Expander& expander) {
  // Inherited budgets come first in `written`, so a workload's own replace them.
  std::map<std::pair<Scope, std::string>, WrittenBudget> merged;
  for (const WrittenBudget& next : written) {
    if (!metric_of(next.budget).available_from(source)) {
      if (next.inherited) {
        continue;
      }
      refuse_unavailable(next.budget, source);
    }
    const Budget budget = with_expanded_scope(next, expander);
    const auto [slot, added] = merged.try_emplace({budget.scope, budget.metric});
    if (!added && slot->second.inherited == next.inherited) {
      fail(budget.place,
           fmt::format("{} has two budgets for '{}'; the other is at {}", budget.metric,
                       to_string(budget.scope), to_string(slot->second.budget.place)),
           "their globs expand to the same text: remove one");
    }
    slot->second = {budget, next.scope_place, next.inherited};
  }

  std::vector<Budget> budgets;
  budgets.reserve(merged.size());
  for (auto& entry : merged) {
    budgets.push_back(std::move(entry.second.budget));
  }
  std::ranges::sort(budgets, {},
                    [](const Budget& b) { return std::tie(b.place.line, b.place.column); });
  return budgets;
}

}  // namespace perfgate::suite_file
