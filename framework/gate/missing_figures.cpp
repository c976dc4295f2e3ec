#include "framework/gate/missing_figures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/compare/renamed_kernels.hpp"
#include "framework/gate/compare.hpp"
#include "framework/sampling/redefinitions.hpp"

namespace perfgate {
namespace {

void review_benchmark(Check& check, bool is_among_others, const Run* baseline, const Run& current,
                      const Policy& policy) {
  const Budget& budget = check.budget;
  const Series* time = find_series(current, "real_time", budget.scope);
  const bool ran_before = baseline != nullptr && has_samples(*baseline, "real_time", budget.scope);
  if (time != nullptr && !time->samples.empty()) {
    std::vector<std::string_view> figures;
    for (const Series& series : benchmark_series(current, budget.scope.pattern)) {
      if (series.scope != budget.scope) {
        break;
      }
      figures.emplace_back(series.metric);
    }
    check.note = "the benchmark has no such figure; " + suggest(budget.metric, figures);
  } else if (time != nullptr && !time->was_skipped()) {
    check.note = time->missing;
  } else if (ran_before && policy.accepted) {
    check.budget.gate = false;
    check.note = "the benchmark no longer runs, which was accepted";
  } else if (ran_before) {
    check.note = fmt::format("{}; if that is intended, bless the run{}",
                             time != nullptr ? time->missing : "the benchmark is gone",
                             policy.paired ? " or add --accept-changes" : "");
  } else if (time != nullptr && baseline == nullptr && is_among_others) {
    check.note = time->missing + "; if that is intended, bless the run";
    check.verdict = Verdict::inconclusive;
    check.undecided = Undecided::unmeasured;
  } else {
    check.note = time != nullptr ? time->missing : "no benchmark that ran matches";
  }
}

}  // namespace

bool can_be_compared(const Budget& budget, const Run& baseline, const Run& current) {
  const std::span<const double> before = samples_of(baseline, budget.metric, budget.scope);
  const std::span<const double> after = samples_of(current, budget.metric, budget.scope);
  const bool is_exact = metric_in(budget.scope.kind, budget.metric).value().noise == Noise::exact;
  if (before.empty() || (!baseline.tolerated.empty() && !is_exact)) {
    return false;
  }
  // A count that has not moved shows that its new definition makes no difference here.
  return budget.scope.kind == Scope::Kind::benchmark ||
         (is_exact && !after.empty() && before.front() == after.front()) ||
         !is_outdated(baseline, current, budget.metric);
}

void review_unmeasured(Check& check, bool is_among_others, const Run* baseline, const Run& current,
                       const Policy& policy) {
  const Scope& scope = check.budget.scope;
  if (scope.kind == Scope::Kind::benchmark) {
    review_benchmark(check, is_among_others, baseline, current, policy);
  } else if (const std::optional<std::string> name = likely_successor(scope, baseline, current)) {
    check.note = fmt::format("no kernel in the window matches '{}'; its likely successor is '{}'",
                             scope.pattern, *name);
  }
}

void review_uncompared(Check& check, const Run& baseline, const Run& current,
                       const Policy& policy) {
  const Budget& budget = check.budget;
  const Series* series = find_series(baseline, budget.metric, budget.scope);
  if (series != nullptr && !series->samples.empty()) {
    if (is_outdated(baseline, current, budget.metric)) {
      check.note = "an earlier perfgate measured this figure in another way; run 'perfgate bless'";
    } else {
      check.note = policy.paired
                       ? "the base was disturbed"
                       : "the baseline was disturbed; run 'perfgate bless' on a quiet GPU";
    }
    return;
  }
  const std::string why =
      series != nullptr && !series->missing.empty() ? " (" + series->missing + ")" : "";
  if (!policy.paired) {
    check.note = fmt::format(
        "the baseline was stored without this figure{}; run 'perfgate bless' to add it", why);
  } else if (budget.scope.kind == Scope::Kind::benchmark || policy.accepted) {
    check.note = fmt::format("it is new: the base lacks this figure{}", why);
    waive_comparison(check, policy);
  } else {
    check.note = fmt::format(
        "the base lacks this figure{}; if it is new, bless the run or add --accept-changes", why);
  }
}

void waive_comparison(Check& check, const Policy& policy) {
  if (!check.budget.max && !check.budget.min) {
    check.budget.gate = false;
    return;
  }
  const RunKind kind = check.kind;
  check = on_fixed_limits(check, policy);
  check.kind = kind;
}

}  // namespace perfgate
