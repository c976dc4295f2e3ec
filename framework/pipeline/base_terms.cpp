#include "framework/pipeline/base_terms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "framework/base/error.hpp"
#include "framework/formats/measurement_json.hpp"
#include "framework/gate/baseline_changes.hpp"
#include "framework/gate/default_budgets.hpp"
#include "framework/metrics/metric.hpp"
#include "reporters/check_text.hpp"

namespace perfgate {
namespace {

/// Each budget's limits in words, by its name.
std::map<std::string, std::string> limits_by_name(const Workload& workload) {
  std::map<std::string, std::string> limits;
  for (const Budget& budget : workload.budgets) {
    const Check check{.budget = budget, .unit = metric_in(budget.scope.kind, budget.metric)->unit};
    limits[check_name(check)] = check_text(check).limits + manner_of(budget, check.unit) +
                                (budget.gate ? "" : fmt::format(" ({})", k_report_only));
  }
  if (leaves_defaults_on(workload.budgets)) {
    limits["the default budgets"] = "on";
  }
  limits["runs"] = fmt::format("{} to {}", workload.runs.min, workload.runs.max);
  limits["counter_launches"] = std::to_string(workload.counter_launches);
  return limits;
}

std::vector<std::string> changed_limits(const Workload& base, const Workload& head) {
  std::map<std::string, std::pair<std::string, std::string>> sides;
  for (const auto& [name, text] : limits_by_name(base)) {
    sides[name].first = text;
  }
  for (const auto& [name, text] : limits_by_name(head)) {
    sides[name].second = text;
  }
  std::vector<std::string> changes;
  for (const auto& [name, texts] : sides) {
    const auto or_none = [](const std::string& text) { return text.empty() ? "none" : text; };
    if (texts.first != texts.second) {
      changes.push_back(
          fmt::format("{} from {} to {}", name, or_none(texts.first), or_none(texts.second)));
    }
  }
  return changes;
}

/// The base's file is temporary, so reports point at the head's.
Place place_in_head(const Budget& budget, const Workload& head) {
  const auto same = std::ranges::find_if(head.budgets, [&](const Budget& own) {
    return own.metric == budget.metric && own.scope == budget.scope;
  });
  return same != head.budgets.end() ? same->place : head.place;
}

/// `folder` as an absolute path. If the change made it a link, the base's is still found by name.
Path without_following(const Path& folder) {
  const Path plain = (std::filesystem::absolute(folder) / "").lexically_normal().parent_path();
  return std::filesystem::weakly_canonical(plain.parent_path()) / plain.filename();
}

struct StoredBaseline {
  /// Absent if the file is of no use, which the gate reports.
  std::optional<Measurement> measurement;

  /// As `bless` would write it, so that line ends and layout make no difference.
  std::string text() const { return measurement ? format_baseline(*measurement) : ""; }
};

std::optional<StoredBaseline> baseline_in(const BaselineStore& store, const Measurement& like) {
  try {
    std::optional<Measurement> baseline = store.load(like);
    return baseline ? std::optional(StoredBaseline{std::move(baseline)}) : std::nullopt;
  } catch (const Error&) {
    return StoredBaseline{};
  }
}

/// Against its own baseline a change passes, so reviewers would not see what it costs.
void note_blessing(WorkloadReport& report, const Measurement& old, const Measurement& blessed) {
  constexpr std::size_t most_named = 3;
  std::vector<Check> moved = describe_changes(&old, blessed).checks;
  std::erase_if(moved, [&](const Check& check) {
    return !check.change || check.current == check.baseline ||
           std::ranges::none_of(blessed.budgeted, [&](const BudgetedFigure& one) {
             return one.metric == check.budget.metric && one.scope == to_string(check.budget.scope);
           });
  });
  std::ranges::stable_sort(moved, std::greater<>(), [](const Check& check) {
    return std::abs(*check.current - *check.baseline) /
           (std::abs(*check.current) + std::abs(*check.baseline));
  });
  std::vector<std::string> figures;
  for (const Check& check : std::span(moved).first(std::min(moved.size(), most_named))) {
    const CheckText text = check_text(check);
    figures.push_back(
        fmt::format("{} from {} to {}", check_name(check), text.baseline, text.current));
  }
  if (moved.size() > most_named) {
    figures.push_back(fmt::format("and {} more", moved.size() - most_named));
  }
  if (!figures.empty()) {
    report.notes.push_back(fmt::format("The new baseline moves {}.", fmt::join(figures, ", ")));
  }
  if (!blessed.reason.empty()) {
    report.notes.push_back(fmt::format("Its reason is: {}", blessed.reason));
  }
}

}  // namespace

BaseTerms::BaseTerms(const std::string& ref, bool accepted, const std::vector<Workload>& workloads,
                     const BaselineStore& own)
    : tree_("--baselines-from", ref, workloads),
      accepted_(accepted),
      own_(own),
      base_(own.copy_at(tree_.rebased(without_following(own.folder())))) {}

Workload BaseTerms::binding(Workload head) {
  const Title title{head.suite, head.name};
  auto& [notes, store, only_base_store] =
      terms_.emplace(title, Terms{.store = base_}).first->second;
  const Workload* base = nullptr;
  try {
    base = tree_.lineage().predecessor_of(head);
  } catch (const Error& error) {
    if (!accepted_) {
      throw Error(head.place.file,
                  fmt::format("this suite has a mistake in {}: {}", tree_.name(), error.cause()),
                  "if this change mends it, add --accept-changes");
    }
    notes.push_back(fmt::format("The suite of {} cannot be read. {}", tree_.name(), which_count()));
    return head;
  }
  if (suites_seen_.insert(head.place.file).second) {
    if (const auto removed = tree_.lineage().removed_beside(head); !removed.empty()) {
      notes.push_back(
          fmt::format("This change removes {} from the gate.", fmt::join(removed, ", ")));
    }
  }
  if (base == nullptr) {
    notes.push_back(
        fmt::format("This workload is not in {}, so its own budgets count.", tree_.name()));
    return head;
  }
  if (const Title former{base->suite, base->name}; former != title) {
    store = base_.under(base->suite, base->name);
    notes.push_back(fmt::format("This workload is {} in {}.", former.text(), tree_.name()));
  }
  // Another source has its baseline in another folder, where the base would have none.
  only_base_store = base->source != head.source;
  if (const std::vector<std::string> changes = changed_limits(*base, head); !changes.empty()) {
    notes.push_back(fmt::format("This change alters its budgets: {}. {}", fmt::join(changes, "; "),
                                which_count()));
  }
  if (!accepted_) {
    std::vector<Budget> budgets = base->budgets;
    for (Budget& budget : budgets) {
      budget.place = place_in_head(budget, head);
    }
    head.budgets = budgets;
    head.runs = base->runs;
    head.counter_launches = base->counter_launches;
  }
  return head;
}

std::vector<BaselineStore> BaseTerms::stores_for(const Workload& workload) const {
  if (accepted_) {
    return {own_};
  }
  const Terms& terms = terms_.at({workload.suite, workload.name});
  return terms.only_base_store ? std::vector{terms.store} : std::vector{terms.store, own_};
}

std::string BaseTerms::identity() const {
  return (accepted_ ? "accepted changes to the terms of " : "the terms of ") + tree_.identity();
}

void BaseTerms::annotate(WorkloadReport& report, const Measurement& measurement) const {
  std::ranges::copy(terms_.at({measurement.suite, measurement.workload}).notes,
                    std::back_inserter(report.notes));
  if (!report.baseline || !report.baseline->paired) {
    note_baseline(report, measurement);
  }
}

void BaseTerms::note_baseline(WorkloadReport& report, const Measurement& measurement) const {
  const Terms& terms = terms_.at({measurement.suite, measurement.workload});
  const std::optional<StoredBaseline> theirs = baseline_in(terms.store, measurement);
  const std::optional<StoredBaseline> ours = baseline_in(own_, measurement);
  if (theirs && !accepted_ && report.baseline) {
    const Path file =
        own_.folder() / terms.store.file_for(measurement).lexically_relative(base_.folder());
    report.baseline->file = fmt::format("{}:{}", tree_.name(), file.string());
  }
  if (theirs && (!ours || theirs->text() != ours->text())) {
    report.notes.push_back(fmt::format("This change {} its baseline. {}",
                                       ours ? "replaces" : "removes", which_count()));
    if (ours && ours->measurement && theirs->measurement) {
      note_blessing(report, *theirs->measurement, *ours->measurement);
    }
  } else if (ours && !theirs && terms.only_base_store) {
    report.notes.push_back(
        fmt::format("This change brings a baseline for another source. {}", which_count()));
  } else if (ours && !theirs) {
    report.notes.push_back(
        fmt::format("There is no baseline in {}, so this change's own counts.", tree_.name()));
  }
}

std::string BaseTerms::which_count() const {
  return accepted_
             ? "That was accepted (--accept-changes), so the change's own terms count."
             : fmt::format("Until that is accepted (--accept-changes), the terms of {} count.",
                           tree_.name());
}

}  // namespace perfgate
