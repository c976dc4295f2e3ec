#include "reporters/line_remarks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "framework/base/text.hpp"
#include "reporters/check_text.hpp"
#include "reporters/source_links.hpp"
#include "reporters/wording.hpp"

namespace perfgate {
namespace {

using Level = LineRemark::Level;
using Remarks = std::vector<LineRemark>;

constexpr std::size_t k_most_remarked_sites = 3;
/// More checks of one budget and verdict share a remark, which names some.
constexpr std::size_t k_most_checks_apart = 3;
constexpr std::size_t k_most_checks_named = 10;

Level level_of(Tone tone) {
  if (tone == Tone::good) {
    return Level::notice;
  }
  return tone == Tone::bad ? Level::error : Level::warning;
}

std::string advice_on(const Site& site, const Finding& finding) {
  return std::string(trim(sentence_on(site) + " " + finding.next_step));
}

/// With a space before it; empty without a finding.
std::string main_cause(const WorkloadReport& workload) {
  if (workload.findings.empty()) {
    return "";
  }
  const Finding& main = workload.findings.front();
  return " " + (main.sites.empty() ? main.summary : advice_on(main.sites.front(), main));
}

/// The user's lines that are to answer for `site`, each with what is said before the site's own
/// sentence. A changed line counts since a diff may show no other.
std::vector<std::pair<const SourceLine*, std::string_view>> lines_for(const Site& site) {
  std::vector<std::pair<const SourceLine*, std::string_view>> lines;
  if (is_in_repository(site)) {
    lines.emplace_back(&site, "");
  } else if (const auto caller = std::ranges::find_if(site.callers, is_in_repository);
             caller != site.callers.end()) {
    lines.emplace_back(&*caller, "This line leads to the cause: ");
  }
  if (site.changed && is_in_repository(*site.changed)) {
    lines.emplace_back(&*site.changed, "This change bears on the cause: ");
  }
  return lines;
}

/// Only the main site of the main cause has the workload's own level.
void remark_on_sites(Remarks& remarks, const Report& report, const WorkloadReport& workload) {
  const std::string title = workload_title(report, workload);
  Level level = level_of(outcome_tone(workload, report.strict));
  for (const Finding& finding : workload.findings) {
    const std::size_t count = std::min(finding.sites.size(), k_most_remarked_sites);
    for (const Site& site : std::span(finding.sites).first(count)) {
      for (const auto& [line, words] : lines_for(site)) {
        remarks.push_back(
            {level,
             {line->file, line->line},
             finding.rule,
             fmt::format("{} {}", title, outcome_text(workload)),
             fmt::format("{}{}", words, advice_on(site, finding)),
             fmt::format("{} {} {} {}", finding.rule, line->file, line->function, line->text)});
      }
      level = Level::notice;
    }
    level = Level::notice;
  }
}

/// Workloads often share their code, and a line needs to be told once.
void keep_one_a_line(Remarks& remarks) {
  std::ranges::stable_sort(remarks, std::greater<>(), &LineRemark::level);
  std::set<std::tuple<std::string, int, std::string>> seen;
  std::erase_if(remarks, [&](const LineRemark& remark) {
    return !seen.emplace(remark.place.file, remark.place.line, remark.rule).second;
  });
}

/// The checks that gate and did not pass, with those of one budget and verdict together.
std::vector<std::vector<const Check*>> troubled_checks(const WorkloadReport& workload,
                                                       bool strict) {
  std::vector<std::vector<const Check*>> groups;
  std::map<std::tuple<std::string, std::string, Scope::Kind, Verdict, Tone>, std::size_t> places;
  for (const Check* check : worst_first(workload.checks)) {
    const Budget& budget = check->budget;
    const Tone tone = verdict_tone(*check, strict);
    if (!budget.gate || tone == Tone::good) {
      continue;
    }
    const std::tuple key(to_string(budget.place), budget.metric, budget.scope.kind, check->verdict,
                         tone);
    const std::size_t index =
        is_of_whole(*check) ? groups.size() : places.try_emplace(key, groups.size()).first->second;
    (index == groups.size() ? groups.emplace_back() : groups[index]).push_back(check);
  }
  std::ranges::for_each(groups, sort_by_move);
  return groups;
}

std::string names_and_changes(std::span<const Check* const> checks) {
  std::vector<std::string> names;
  for (const Check* check : checks.first(std::min(checks.size(), k_most_checks_named))) {
    const std::string change = check_text(*check).change;
    names.push_back(check->budget.scope.pattern + (change.empty() ? "" : " (" + change + ")"));
  }
  const std::size_t others = checks.size() - names.size();
  return fmt::format("{}{}", fmt::join(names, ", "),
                     others == 0 ? "" : " and " + counted(others, "other"));
}

void remark_on_checks(Remarks& remarks, const Report& report, const WorkloadReport& workload) {
  const std::string title = workload_title(report, workload);
  const std::string cause = main_cause(workload);
  const auto add = [&](const Check& check, const std::string& name, const std::string& figures) {
    remarks.push_back(
        {level_of(verdict_tone(check, report.strict)), check.budget.place, check.budget.metric,
         fmt::format("{}: {} {}", title, name, verdict_text(check.verdict)),
         fmt::format("{}.{}", figures, cause), fmt::format("{} {}", title, check_name(check))});
  };
  for (const std::vector<const Check*>& group : troubled_checks(workload, report.strict)) {
    if (group.size() > k_most_checks_apart) {
      add(*group.front(), counted(group.size(), group.front()->budget.metric + " check"),
          names_and_changes(group));
      continue;
    }
    for (const Check* check : group) {
      add(*check, check_name(*check),
          check_sentence(*check) + (check->note.empty() ? "" : ": " + check->note));
    }
  }
}

}  // namespace

std::vector<LineRemark> line_remarks(const Report& report) {
  Remarks remarks;
  Remarks sites;
  Remarks checks;
  for (const WorkloadReport* workload : worst_first(report.workloads)) {
    if (const std::optional<Problem>& problem = workload->problem) {
      remarks.push_back(
          {.level = Level::error,
           .title = workload_title(report, *workload) + " could not be measured",
           .message = problem->cause + (problem->remedy.empty() ? "" : "; " + problem->remedy)});
    }
    remark_on_sites(sites, report, *workload);
    remark_on_checks(checks, report, *workload);
  }
  keep_one_a_line(sites);
  remarks.insert(remarks.end(), sites.begin(), sites.end());
  remarks.insert(remarks.end(), checks.begin(), checks.end());
  return remarks;
}

}  // namespace perfgate
