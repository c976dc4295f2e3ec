#include "framework/pipeline/history/against_main.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "framework/base/text.hpp"
#include "framework/gate/other_machine.hpp"
#include "framework/history/creep.hpp"
#include "framework/history/pooling.hpp"
#include "framework/pipeline/measuring_loop.hpp"
#include "framework/pipeline/paired/paired_gate.hpp"
#include "reporters/wording.hpp"

namespace perfgate {
namespace {

/// Of one workload.
constexpr std::size_t k_most_creep_notes = 3;
constexpr std::size_t k_most_trends = 20;
constexpr std::size_t k_runs_in_a_trend = 24;

/// The verdict of the worst check that stops the gate.
std::optional<Verdict> worst_failure(const std::vector<Check>& checks) {
  std::optional<Verdict> worst;
  for (const Check& check : checks) {
    worst = stops_gate(check) ? std::max(worst, std::optional(check.verdict)) : worst;
  }
  return worst;
}

std::string identity_of(const Measurement* baseline) {
  return baseline != nullptr ? history::baseline_identity(*baseline) : "";
}

}  // namespace

AgainstMain::AgainstMain(const GateContext& context, Collector& collector,
                         std::span<const BaselineStore> stores, Measurement* baseline)
    : context_(&context), branch_(context.main), collector_(&collector), baseline_(baseline) {
  if (branch_ == nullptr || collector.failed()) {
    return;
  }
  const BaselineStore& store = stores.front();
  baseline_is_unaccepted_ = !store.has(collector.so_far());
  baseline_is_later_ = branch_->wrote_after_fork(store.file_for(collector.so_far()));
  // Under the names that it has in the base, or renaming it would shed its history.
  const auto [suite, workload] = store.names_of(collector.so_far());
  const auto& tracks = branch_->history().tracks();
  if (const auto found = tracks.find({suite, workload, collector.so_far().gpu});
      found != tracks.end()) {
    track_ = &found->second;
  }
  if (why_no_level().empty()) {
    finder_.emplace(branch_->history(), *track_);
    find_level();
    if (baseline != nullptr) {
      finder_->add_drift(*baseline, collector.so_far());
    }
  }
}

const Measurement* AgainstMain::choose(const Policy& policy) {
  if (!level_) {
    return baseline_;
  }
  const Measurement& current = collector_->so_far();
  const auto measure_against = [&](const Measurement* reference) {
    measure(*collector_, {context_->stop == Stop::at_max ? &current : reference}, policy,
            context_->stop, context_->later_workloads);
  };
  // The first run alone could not show whether the branch's last one was a bad night.
  if (finder_->has_doubted()) {
    measure_against(&level_->measurement);
    find_level();
  }
  if (!level_) {
    return baseline_;
  }
  level_decides_ = true;
  if (branch_->own_commit() && baseline_ != nullptr) {
    measure_against(&level_->measurement);
    measure_against(baseline_);
    level_decides_ = worst_failure(checks_of(current, &level_->measurement, policy)) >=
                     worst_failure(checks_of(current, baseline_, policy));
  }
  return level_decides_ ? &level_->measurement : baseline_;
}

std::optional<Gated> AgainstMain::settle(const Policy& policy) const {
  if (!level_decides_ || branch_->own_commit() || collector_->failed() ||
      !is_level_unsure(policy)) {
    return std::nullopt;
  }
  const Workload& workload = collector_->workload();
  const std::string& fork = branch_->history().line().back().id;
  context_->progress(
      workload, "the history is unsure of the commit that this builds on, so that is measured");
  try {
    BaseTree base("--history", fork, {workload});
    Gated paired = gate_against_base(workload, base, {.base_was_blessed = true}, *context_);
    if (!paired.report.problem && paired.report.baseline) {
      paired.report.notes.insert(
          paired.report.notes.begin(),
          fmt::format("The history is unsure of {}, which this builds on, so "
                      "that was measured here, and these figures are against it.",
                      short_id(fork)));
      return paired;
    }
  } catch (const Error&) {
    // The level is then the best that is known.
    return std::nullopt;
  }
  return std::nullopt;
}

bool AgainstMain::is_level_unsure(const Policy& policy) const {
  const Measurement& current = collector_->so_far();
  // A paired run knows nothing of limits that the branch has already broken, and would take
  // what the branch lacks for new.
  const auto is_excused = [](const Record& record) {
    return std::ranges::any_of(record.figures,
                               [](const auto& one) { return one.second.was_over_budget; });
  };
  if (collector_->workload().source == Source::traces || level_has_gaps_ ||
      std::ranges::any_of(level_->measurement.records, is_excused)) {
    return false;
  }
  const auto fails_against = [&](const Measurement* reference) {
    return reference != nullptr && worst_failure(checks_of(current, reference, policy));
  };
  const bool lacks_commits = track_->runs.back().commit + 1 < branch_->history().line().size();
  const bool rests_on_one_run = level_->info.commits == 1;
  return finder_->has_doubted() || (rests_on_one_run && fails_against(&level_->measurement)) ||
         (lacks_commits && (fails_against(&level_->measurement) || fails_against(baseline_)));
}

bool AgainstMain::is_level_of_other_settings() const {
  const auto differs_from = [&](const Measurement& other) {
    return level_->measurement.command != other.command || level_->measurement.env != other.env;
  };
  return baseline_ != nullptr && differs_from(*baseline_) && differs_from(collector_->so_far());
}

bool AgainstMain::wants_origins() const {
  if (!level_ || !branch_->own_commit() || collector_->failed()) {
    return false;
  }
  const std::vector<Check> checks = checks_of(collector_->so_far(), &level_->measurement, {});
  return !level_has_own_origins_ ||
         std::ranges::count(checks, Verdict::improved, &Check::verdict) > 0;
}

void AgainstMain::annotate(WorkloadReport& report, const Policy& policy) const {
  report.baseline_identity = identity_of(baseline_);
  if (branch_ == nullptr || report.problem) {
    return;
  }
  if (level_decides_) {
    // Where the level's commit was measured again, the report says so itself.
    if (!report.baseline->paired) {
      report.level = level_->info;
      report.baseline = baseline_ != nullptr
                            ? std::optional(BaselineInfo{report.baseline->file, baseline_->revision,
                                                         baseline_->date, baseline_->reason,
                                                         baseline_->runs + baseline_->light_runs})
                            : std::nullopt;
    }
    if (baseline_ == nullptr) {
      report.notes.emplace_back(
          "There is no baseline, so nothing bounds what small changes add up to. 'perfgate bless' "
          "stores one.");
    }
    if (const std::size_t since = branch_->history().line().size() - 1 - track_->runs.back().commit;
        since > 0 && !(report.baseline && report.baseline->paired)) {
      report.notes.push_back(fmt::format(
          "The history lacks the last {} that this builds on, so what {} did counts as its own.",
          counted(since, "commit"), since == 1 ? "that" : "those"));
    }
  } else if (!level_) {
    const std::string why = why_no_level();
    report.notes.push_back(fmt::format("The baseline counts, and not the history: {}.",
                                       why.empty() ? "its last runs cannot be read" : why));
  }
  // A paired run has cleared the branch of what another machine made it look like.
  const bool is_cleared = !level_decides_ && report.baseline && report.baseline->paired &&
                          std::ranges::none_of(report.checks, stops_gate);
  const bool was_unsure = level_decides_ && report.baseline && report.baseline->paired &&
                          !branch_->own_commit() && is_level_unsure(policy);
  if (level_ && !is_cleared && !was_unsure && !baseline_is_later_) {
    note_creep(report, policy);
  }
  add_trends(report);
  std::ranges::copy(branch_->notes_on_damage(), std::back_inserter(report.notes));
}

std::string AgainstMain::why_no_level() const {
  const std::size_t runs = track_ != nullptr ? track_->runs.size() : 0;
  if (runs < history::k_fewest_runs) {
    return fmt::format(
        "{} has {} of this workload to build on, and it takes {}{}", branch_->history().name(),
        counted(runs, "run"), history::k_fewest_runs,
        branch_->is_cut_short() ? "; this clone is shallow, which 'perfgate history fetch' mends"
        : runs == 0 ? "; check the history's name, and that 'perfgate history fetch' has run"
                    : "");
  }
  if (has_other_settings_) {
    return "its last runs had another command or other variables than this and the baseline";
  }
  const history::TrackedRun& last = track_->runs.back();
  // A blessing is a decision, and must hold from the change that brings it on.
  if (baseline_ != nullptr && !baseline_is_unaccepted_ && !baseline_is_later_ &&
      (history::date_of(*baseline_) > last.date ||
       (!last.baseline.empty() && last.baseline != identity_of(baseline_)))) {
    return "it was blessed since the last recorded run";
  }
  return last.doubted ? "the last recorded run has a gain that is too good to be true" : "";
}

void AgainstMain::find_level() {
  level_ = finder_->find(collector_->workload().budgets, collector_->so_far());
  has_other_settings_ = level_ && is_level_of_other_settings();
  if (!level_ || has_other_settings_) {
    level_.reset();
    return;
  }
  Measurement& level = level_->measurement;
  level_has_own_origins_ = level.origins.has_value();
  if (branch_->own_commit()) {
    for (Record& record : level.records) {
      for (auto& [quantity, series] : record.figures) {
        series.was_over_budget = false;
      }
    }
  }
  if (baseline_ != nullptr && history::measure_alike(level, *baseline_)) {
    fill_gaps(level);
  }
  // The baseline's would name the lines of all that has changed since.
  const auto has_not_moved = [](const Check& check) { return check.verdict == Verdict::passed; };
  if (!level.origins && baseline_ != nullptr &&
      std::ranges::all_of(checks_of(level, baseline_, {}), has_not_moved)) {
    level.origins = baseline_->origins;
  }
  if (!level.origins && level.why_no_origins.empty()) {
    level.why_no_origins =
        "no run of the main branch has recorded any at this level; --against REF records both "
        "sides";
  }
}

void AgainstMain::fill_gaps(Measurement& level) {
  const Measurement& current = collector_->so_far();
  const Separation separation = Diff(baseline_, current).separation;
  for (const Check& check : checks_of(current, &level, {})) {
    const Budget& budget = check.budget;
    if (check.baseline_samples.empty() && !has_samples(level, budget.metric, budget.scope) &&
        has_samples(*baseline_, budget.metric, budget.scope)) {
      Series series = *find_series(*baseline_, budget.metric, budget.scope);
      series.drift = drift_of(budget.metric, budget.scope, series, *baseline_, separation).sigma;
      level[subject_of(budget.scope)].figures[budget.metric] = std::move(series);
      level_has_gaps_ = true;
    }
  }
}

std::vector<Check> AgainstMain::checks_of(const Measurement& after, const Measurement* before,
                                          const Policy& policy) const {
  return check_budgets(collector_->workload().budgets, {before, after}, policy);
}

void AgainstMain::note_creep(WorkloadReport& report, const Policy& policy) const {
  const std::optional<Commit>& own = branch_->own_commit();
  const Diff diff(baseline_, own ? collector_->so_far() : level_->measurement);
  std::vector<Check> over = check_budgets(collector_->workload().budgets, diff, policy);
  // What leans on a difference between machines is no news, unless it is what stops this run.
  std::erase_if(over, [&](const Check& check) {
    return !check.budget.gate || !diagnosis::raises_alarm(check) ||
           (check.undecided && level_decides_ && leans_on_machine(check, diff));
  });
  if (over.empty()) {
    return;
  }
  history::Track track = *track_;
  std::vector<Commit> line = branch_->history().line();
  if (own) {
    WorkloadSummary now = history::summarise(collector_->so_far(), &report);
    track.append({now.run, line.size()}, std::move(now.figures));
    line.push_back(*own);
  }
  std::vector<std::string> notes;
  for (const Check* check : worst_first(over)) {
    if (notes.size() < k_most_creep_notes) {
      notes.push_back(history::describe_creep(*check, track, line, identity_of(baseline_)));
    }
  }
  if (over.size() > notes.size()) {
    notes.back() +=
        fmt::format(" It is also over in {}.", counted(over.size() - notes.size(), "other check"));
  }
  notes.back() += own ? " Mend that, or accept it with 'perfgate bless'."
                      : " This change answers only for what it adds.";
  report.notes.insert(report.notes.begin(), notes.begin(), notes.end());
}

void AgainstMain::add_trends(WorkloadReport& report) const {
  for (const Check* check : worst_first(report.checks)) {
    const history::TrackedFigure* figure =
        track_ != nullptr ? track_->find(check->budget) : nullptr;
    if (figure == nullptr || !stops_gate(*check) || report.trends.size() == k_most_trends) {
      continue;
    }
    if (const auto trend = history::Trend::of(*track_, *figure)) {
      const auto last = trend->values().last(std::min(trend->values().size(), k_runs_in_a_trend));
      report.trends.push_back(
          {check->budget.metric, check->budget.scope, {last.begin(), last.end()}});
    }
  }
}

}  // namespace perfgate
