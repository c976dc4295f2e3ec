#include "reporters/sections/headline.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "framework/base/text.hpp"
#include "reporters/wording.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_most_titles = 3;

/// Some of a report's checks, and the workloads that they belong to.
struct Tally {
  std::size_t checks = 0;
  std::vector<std::string> titles;
};

template <typename Predicate>
Tally tally(const Report& report, Predicate selects) {
  Tally result;
  for (const WorkloadReport& workload : report.workloads) {
    if (const auto count = std::ranges::count_if(workload.checks, selects); count > 0) {
      result.checks += count;
      result.titles.push_back(workload_title(report, workload));
    }
  }
  return result;
}

Tally gating_with(const Report& report, Verdict verdict) {
  return tally(report, [&](const Check& c) {
    return c.budget.gate && c.verdict == verdict && !c.undecided;
  });
}

Tally undecided_for(const Report& report, Undecided reason) {
  return tally(report, [&](const Check& c) { return c.budget.gate && c.undecided == reason; });
}

/// "a", "a, b and c" or "a, b and 5 other workloads".
std::string listed(std::vector<std::string> titles) {
  if (titles.size() > k_most_titles) {
    const std::size_t others = titles.size() - (k_most_titles - 1);
    titles.resize(k_most_titles);
    titles.back() = counted(others, "other workload");
  }
  const std::string last = titles.back();
  titles.pop_back();
  return titles.empty() ? last : fmt::format("{} and {}", fmt::join(titles, ", "), last);
}

std::string predicate(Verdict verdict, std::size_t checks) {
  switch (verdict) {
    case Verdict::passed:
    case Verdict::improved:
    case Verdict::regressed: return verdict_text(verdict);
    case Verdict::no_baseline: return checks == 1 ? "has no baseline" : "have no baseline";
    case Verdict::inconclusive:
    case Verdict::over_budget:
    case Verdict::invalid: break;
  }
  return (checks == 1 ? "is " : "are ") + verdict_text(verdict);
}

std::string clause(const Tally& found, Verdict verdict, std::string_view noun = "check") {
  return fmt::format("{} {} in {}", counted(found.checks, noun), predicate(verdict, found.checks),
                     listed(found.titles));
}

std::vector<std::string> reasons_for_failing(const Report& report) {
  std::vector<std::string> reasons;
  std::vector<std::string> unmeasured;
  for (const WorkloadReport& workload : report.workloads) {
    if (workload.problem) {
      unmeasured.push_back(workload_title(report, workload));
    }
  }
  if (!unmeasured.empty()) {
    reasons.push_back(listed(unmeasured) + " could not be measured");
  }
  for (const Verdict verdict :
       {Verdict::invalid, Verdict::regressed, Verdict::over_budget, Verdict::no_baseline}) {
    if (const Tally found = gating_with(report, verdict); found.checks > 0) {
      reasons.push_back(clause(found, verdict));
    }
  }
  for (const auto& [reason, words] : {std::pair(Undecided::beyond_limit, "may be beyond the limit"),
                                      {Undecided::implausible_gain, "gained too much to be true"},
                                      {Undecided::unmeasured, "went unmeasured"}}) {
    if (const Tally found = undecided_for(report, reason); found.checks > 0) {
      reasons.push_back(
          fmt::format("{} {} in {}", counted(found.checks, "check"), words, listed(found.titles)));
    }
  }
  if (const Tally found = gating_with(report, Verdict::inconclusive);
      report.strict && found.checks > 0) {
    reasons.push_back(clause(found, Verdict::inconclusive) + " (--strict)");
  }
  if (!reasons.empty()) {
    return reasons;
  }
  if (gating_checks(report) > 0) {
    return {"the outcome is " + verdict_text(report.outcome)};
  }
  return {report.workloads.empty() ? "nothing was checked, because no workload ran"
                                   : "nothing was checked, because no budget gates"};
}

std::string clause_on_skipped(const Report& report) {
  const std::size_t count = report.skipped.size();
  return counted(count, "workload") + (count == 1 ? " was" : " were") + " not measured";
}

std::vector<std::string> summary_of_pass(const Report& report) {
  std::vector<std::string> clauses;
  for (const Verdict verdict : {Verdict::passed, Verdict::improved, Verdict::inconclusive}) {
    if (const Tally found = gating_with(report, verdict); found.checks > 0) {
      clauses.push_back(clause(found, verdict));
    }
  }
  for (const Verdict verdict : {Verdict::regressed, Verdict::over_budget}) {
    const Tally found =
        tally(report, [&](const Check& c) { return !c.budget.gate && c.verdict == verdict; });
    if (found.checks > 0) {
      clauses.push_back(clause(found, verdict, "report-only check"));
    }
  }
  if (clauses.empty()) {
    clauses.push_back("the outcome is " + verdict_text(report.outcome));
  }
  if (!report.skipped.empty()) {
    clauses.push_back(clause_on_skipped(report));
  }
  return clauses;
}

}  // namespace

doc::Banner headline(const Report& report) {
  const std::string revision = revision_text(report.revision);
  const doc::Text place = revision.empty() ? "" : " at " + doc::code(revision);
  if (is_skipped(report)) {
    return {"skipped", "perfgate skipped" + place, Tone::plain, {clause_on_skipped(report)}};
  }
  if (exit_code(report) == ExitCode::passed) {
    return {"passed", "perfgate passed" + place,
            report.outcome == Verdict::inconclusive ? Tone::warning : Tone::good,
            summary_of_pass(report)};
  }
  const bool undecided =
      report.outcome == Verdict::inconclusive &&
      tally(report, [](const Check& c) { return c.budget.gate && c.undecided; }).checks > 0;
  const std::string word = undecided ? "undecided" : "failed";
  return {word, "perfgate " + word + place, Tone::bad, reasons_for_failing(report)};
}

}  // namespace perfgate
