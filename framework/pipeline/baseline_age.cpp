#include "framework/pipeline/baseline_age.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "framework/base/text.hpp"
#include "framework/compare/setup_differences.hpp"
#include "framework/diagnosis/alarms.hpp"
#include "framework/system/commits.hpp"
#include "reporters/wording.hpp"

namespace perfgate {
namespace {

/// From either on, a failure is as likely to be from what came before the change.
constexpr int k_stale_days = 30;
constexpr int k_stale_commits = 100;

std::optional<std::time_t> seconds_at(const std::string& date) {
  std::tm parts{};
  return ::strptime(date.c_str(), "%Y-%m-%dT%H:%M:%S", &parts) != nullptr
             ? std::optional(::timegm(&parts))
             : std::nullopt;
}

/// From where their lines part, since a baseline is often blessed on a branch that was merged.
std::optional<int> commits_between(const Path& folder, const std::string& earlier,
                                   const std::string& later) {
  if (!is_commit_id(earlier) || !is_commit_id(later)) {
    return std::nullopt;
  }
  if (earlier == later) {
    return 0;
  }
  const auto count =
      git_says(folder, {"merge-base", earlier, later})
          ? git_says(folder, {"rev-list", "--count", "--first-parent", earlier + ".." + later})
          : std::nullopt;
  return count ? parse_digits<int>(*count) : std::nullopt;
}

}  // namespace

void add_age(BaselineInfo& baseline, const Path& folder, const std::string& commit,
             const std::string& date) {
  baseline.age_in_commits = commits_between(folder, baseline.revision.commit, commit);
  const std::optional<std::time_t> then = seconds_at(baseline.date);
  const std::optional<std::time_t> now = seconds_at(date);
  if (then && now >= then) {
    constexpr std::time_t day = 86'400;
    baseline.age_in_days = static_cast<int>((*now - *then) / day);
  }
}

void note_staleness(WorkloadReport& report, const Measurement& reference,
                    const Measurement& current, const Path& folder) {
  if (report.problem) {
    return;
  }
  std::ranges::copy(library_differences(reference, current),
                    std::back_inserter(report.differences));
  if (!report.baseline) {
    return;
  }
  BaselineInfo& baseline = *report.baseline;
  add_age(baseline, folder, current.revision.commit, current.date);
  const bool is_stale =
      baseline.age_in_days >= k_stale_days || baseline.age_in_commits >= k_stale_commits;
  const auto moved = [](const Check& check) {
    return check.budget.gate && check.verdict != Verdict::over_budget &&
           diagnosis::raises_alarm(check);
  };
  if (is_stale && !report.level && std::ranges::any_of(report.checks, moved)) {
    report.notes.push_back(
        fmt::format("The baseline is {}, so the cause may be older than this change. --against REF "
                    "and --history "
                    "judge the change alone, and 'perfgate bisect' finds the commit.",
                    age_text(baseline)));
  }
}

}  // namespace perfgate
