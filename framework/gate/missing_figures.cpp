#include "framework/gate/missing_figures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/compare/renamed_kernels.hpp"
#include "framework/gate/ranks.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/model/parts.hpp"
#include "framework/sampling/redefinitions.hpp"

namespace perfgate {
namespace {

/// Why figures in `scope` do not compare, if the current ones are of fewer parts; else empty.
std::string why_fewer_parts(const Scope& scope, const Diff& diff) {
  if (diff.current.find(parts_with(Scope{})) == nullptr) {
    return "";
  }
  const auto why_fewer = [&](const Scope& in, const char* quantity, std::string_view verb) {
    const auto fewest = [&](const Measurement& side) {
      const Record* parts = side.find(parts_with(in));
      const auto counts = parts != nullptr ? parts->samples(quantity) : std::span<const double>();
      return counts.empty() || std::ssize(counts) < side.runs ? 1 : std::ranges::min(counts);
    };
    const double before = fewest(*diff.baseline);
    const double after = fewest(diff.current);
    return after < before ? fmt::format(
                                "only {} of {} parts still {}; if that is intended, run "
                                "'perfgate bless'",
                                after, before, verb)
                          : "";
  };
  std::string why = why_fewer(Scope{}, k_started, "came");
  why = why.empty() ? why_fewer(Scope{}, k_count, "had the window") : why;
  return why.empty() ? why_fewer(scope, k_count, "had this range") : why;
}

/// Why a figure that the baseline has does not compare; empty if it does.
std::string why_incomparable(const Budget& budget, const Series& before, const Diff& diff) {
  const Measurement& baseline = *diff.baseline;
  const Series* after = find_series(diff.current, budget.metric, budget.scope);
  const bool is_exact = metric_of(budget).noise == Noise::exact;
  // A count that has not moved shows that its new definition makes no difference here.
  const bool is_unmoved = is_exact && after != nullptr && !after->samples.empty() &&
                          before.samples.front() == after->samples.front();
  if (budget.scope.kind != Scope::Kind::benchmark && !is_unmoved &&
      is_outdated(baseline, diff.current, budget.metric)) {
    return "an earlier perfgate measured this figure in another way; run 'perfgate bless'";
  }
  if (std::string why = why_other_ranks(baseline, diff.current); !why.empty()) {
    return why;
  }
  if (std::string why = why_fewer_parts(budget.scope, diff); !why.empty()) {
    return why;
  }
  if (budget.scope == Scope{} && budget.metric.starts_with("step_") && !diff.has_like_steps) {
    return "the baseline's steps are those of another loop; run 'perfgate bless'";
  }
  if (!baseline.tolerated.empty() && !is_exact) {
    return diff.is_paired() ? "the base was disturbed"
                            : "the baseline was disturbed; run 'perfgate bless' on a quiet GPU";
  }
  if (budget.needs_baseline() && baseline.counter_launches != diff.current.counter_launches &&
      (before.extrapolated || (after != nullptr && after->extrapolated))) {
    return fmt::format(
        "the baseline has counter_launches = {}, and is extrapolated from other launches; run "
        "'perfgate bless'",
        baseline.counter_launches);
  }
  return "";
}

/// For one of a glob's cases that only the baseline ran.
Ruling rule_on_gone(std::string_view noun, std::string_view why, const Diff& diff,
                    const Policy& policy) {
  return {.verdict = Verdict::invalid,
          .note = policy.accepted ? fmt::format("the {} no longer runs, which was accepted", noun)
                                  : fmt::format("{}; if that is intended, bless the run{}", why,
                                                diff.is_paired() ? " or add --accept-changes" : ""),
          .waived = policy.accepted};
}

Ruling rule_on_benchmark(const AppliedBudget& applied, const Diff& diff, const Policy& policy) {
  const Budget& budget = applied.budget;
  const Series* time = find_series(diff.current, "real_time", budget.scope);
  if (time != nullptr && !time->samples.empty()) {
    std::vector<std::string_view> names;
    for (const auto& [name, series] : diff.current.find(subject_of(budget.scope))->figures) {
      names.emplace_back(name);
    }
    return {Verdict::invalid, "the benchmark has no such figure; " + suggest(budget.metric, names)};
  }
  if (time != nullptr && !time->was_skipped()) {
    return {Verdict::invalid, time->missing};
  }
  if (diff.baseline != nullptr && has_samples(*diff.baseline, "real_time", budget.scope)) {
    return rule_on_gone("benchmark", time != nullptr ? time->missing : "the benchmark is gone",
                        diff, policy);
  }
  if (time != nullptr && diff.baseline == nullptr && applied.siblings > 1) {
    return {.verdict = Verdict::inconclusive,
            .note = time->missing + "; if that is intended, bless the run",
            .undecided = Undecided::unmeasured};
  }
  return {Verdict::invalid, time != nullptr ? time->missing : "no benchmark that ran matches"};
}

/// The budget holds only to its fixed limits, or if it has none, only reports.
Ruling waive_comparison(const Budget& budget, const std::string& note) {
  const bool has_fixed_limit = budget.max || budget.min;
  return {.verdict = has_fixed_limit ? Verdict::passed : Verdict::no_baseline,
          .note = note,
          .waived = !has_fixed_limit};
}

}  // namespace

bool can_be_compared(const Budget& budget, const Diff& diff) {
  return diff.baseline != nullptr && has_samples(*diff.baseline, budget.metric, budget.scope) &&
         why_incomparable(budget, *find_series(*diff.baseline, budget.metric, budget.scope), diff)
             .empty();
}

Ruling rule_on_uncompared(const Budget& budget, const Diff& diff, const Policy& policy) {
  if (!budget.needs_baseline()) {
    return {};
  }
  if (diff.baseline == nullptr) {
    return policy.is_new ? waive_comparison(budget, "") : Ruling{Verdict::no_baseline};
  }
  const Series* series = find_series(*diff.baseline, budget.metric, budget.scope);
  if (series != nullptr && !series->samples.empty()) {
    return {Verdict::no_baseline, why_incomparable(budget, *series, diff)};
  }
  const std::string figure =
      series != nullptr && !series->missing.empty() ? "figure (" + series->missing + ")" : "figure";
  if (diff.is_paired() &&
      (budget.scope.kind == Scope::Kind::benchmark || budget.each || policy.accepted)) {
    return waive_comparison(budget, "it is new: the base lacks this " + figure);
  }
  return {
      Verdict::no_baseline,
      diff.is_paired()
          ? fmt::format(
                "the base lacks this {}; if it is new, bless the run or add --accept-changes",
                figure)
          : fmt::format("the baseline was stored without this {}; run 'perfgate bless' to add it",
                        figure)};
}

Ruling rule_on_unmeasured(const AppliedBudget& applied, const Diff& diff, const Policy& policy) {
  const Scope& scope = applied.budget.scope;
  if (scope.kind == Scope::Kind::benchmark) {
    return rule_on_benchmark(applied, diff, policy);
  }
  if (applied.budget.each && diff.current.find(subject_of(scope)) == nullptr &&
      diff.baseline != nullptr && diff.baseline->find(subject_of(scope)) != nullptr) {
    const std::string_view noun = scope.kind == Scope::Kind::module ? "module" : "range";
    return rule_on_gone(noun, fmt::format("the {} is gone", noun), diff, policy);
  }
  if (const std::optional<std::string> name = likely_successor(scope, diff)) {
    return {Verdict::invalid,
            fmt::format("no kernel in the window matches '{}'; its likely successor is '{}'",
                        scope.pattern, *name)};
  }
  const Series* series = find_series(diff.current, applied.budget.metric, scope);
  if (series != nullptr) {
    return {Verdict::invalid, series->missing};
  }
  const Metric metric = metric_of(applied.budget);
  return {Verdict::invalid, metric.needs.has(Activity::tensors)
                                ? std::string(metric.lacking)
                                : "this workload's source does not record it"};
}

}  // namespace perfgate
