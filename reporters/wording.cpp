#include "reporters/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/model/provenance.hpp"
#include "framework/system/commits.hpp"

namespace perfgate {
namespace {

template <typename Item, typename Rank>
std::vector<const Item*> highest_first(const std::vector<Item>& items, Rank rank) {
  std::vector<const Item*> sorted;
  sorted.reserve(items.size());
  for (const Item& item : items) {
    sorted.push_back(&item);
  }
  std::ranges::stable_sort(sorted,
                           [&](const Item* a, const Item* b) { return rank(*a) > rank(*b); });
  return sorted;
}

Tone tone_of(ExitCode code, Verdict verdict) {
  if (code != ExitCode::passed) {
    return Tone::bad;
  }
  return verdict == Verdict::inconclusive ? Tone::warning : Tone::good;
}

}  // namespace

std::string verdict_text(Verdict verdict) {
  return replace_all(k_verdict_names.of(verdict), "_", " ");
}

Tone verdict_tone(const Check& check, bool strict) {
  return tone_of(exit_code(check, strict), check.verdict);
}

bool is_judged(const WorkloadReport& workload) {
  return workload.problem ||
         std::ranges::any_of(workload.checks, [](const Check& c) { return c.budget.gate; });
}

std::string outcome_text(const WorkloadReport& workload) {
  return is_judged(workload) ? verdict_text(workload.outcome) : "not checked";
}

Tone outcome_tone(const WorkloadReport& workload, bool strict) {
  return is_judged(workload) ? tone_of(exit_code(workload, strict), workload.outcome)
                             : Tone::warning;
}

std::string workload_title(const Report& report, const WorkloadReport& workload) {
  const bool on_other_gpus = std::ranges::any_of(report.workloads, [&](const WorkloadReport& w) {
    return w.name == workload.name && w.suite == workload.suite && w.gpu != workload.gpu;
  });
  const std::string title =
      workload.suite.empty() ? workload.name : workload.suite + "/" + workload.name;
  return on_other_gpus ? fmt::format("{} on {}", title, workload.gpu) : title;
}

std::string workload_context(const WorkloadReport& workload) {
  std::string text = workload.environment.gpu.empty() ? workload.gpu : workload.environment.gpu;
  if (text.empty() || text == k_unknown_gpu) {
    text = "unknown GPU";
  }
  text += ", " + counted(workload.runs, "run");
  if (const std::optional<LevelInfo>& level = workload.level) {
    text += fmt::format(", against {} of the main branch up to {}",
                        counted(level->commits, "commit"), revision_text({level->last_commit}));
  }
  if (workload.baseline && workload.baseline->paired) {
    text += ", paired with " + workload.baseline->file;
  } else if (workload.baseline) {
    const std::string revision = revision_text(workload.baseline->revision);
    text += revision.empty() ? ", baseline of " + counted(workload.baseline->runs, "run")
                             : ", baseline " + revision;
    const std::string age = age_text(*workload.baseline);
    text += age.empty() ? "" : ", " + age;
  }
  return text;
}

std::string age_text(const BaselineInfo& baseline) {
  const std::string commits =
      baseline.age_in_commits > 0 ? counted(*baseline.age_in_commits, "commit") : "";
  const std::string days = baseline.age_in_days > 0 ? counted(*baseline.age_in_days, "day") : "";
  const std::string age = commits + (commits.empty() || days.empty() ? "" : " and ") + days;
  return age.empty() ? "" : age + " old";
}

std::string revision_text(const Revision& revision) {
  return revision.commit.empty() ? ""
                                 : short_id(revision.commit) + (revision.dirty ? "-dirty" : "");
}

std::vector<const WorkloadReport*> worst_first(const std::vector<WorkloadReport>& workloads) {
  return highest_first(
      workloads, [](const WorkloadReport& w) { return std::pair(w.outcome, exit_code(w, false)); });
}

std::vector<const Check*> worst_first(const std::vector<Check>& checks) {
  return highest_first(checks, [](const Check& c) {
    return std::tuple(c.budget.gate, c.verdict, c.undecided.has_value());
  });
}

bool is_of_whole(const Check& check) {
  return check.budget.scope.pattern.empty();
}

std::optional<double> relative_move(const Check& check) {
  return check.baseline && check.current && *check.baseline != 0
             ? std::optional((*check.current - *check.baseline) / std::abs(*check.baseline))
             : std::nullopt;
}

void sort_by_move(std::vector<const Check*>& checks) {
  std::ranges::stable_sort(checks, std::greater<>(), [](const Check* check) {
    return is_of_whole(*check) ? HUGE_VAL : std::abs(relative_move(*check).value_or(0));
  });
}

}  // namespace perfgate
