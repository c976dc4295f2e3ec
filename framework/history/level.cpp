#include "framework/history/level.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>

#include "framework/gate/judge.hpp"
#include "framework/history/pooling.hpp"
#include "framework/stats/distributions.hpp"

namespace perfgate::history {
namespace {

/// They have at least the processes of a baseline. More would say little that drift does not drown.
constexpr std::size_t k_most_pooled = 5;
/// The chance that noise ends a level at one run, in any figure. That only costs some runs, while a
/// step that is missed would bias the gate.
constexpr double k_false_end_rate = 0.02;

/// Cases come by the thousand, and each changes by itself. Held together, they would have no level.
bool is_a_case(const Check& check, const Measurement& measurement) {
  const Budget& budget = check.budget;
  return (budget.each || budget.scope.kind == Scope::Kind::benchmark) &&
         has_samples(measurement, budget.metric, budget.scope);
}

std::set<std::size_t> in_both(const std::set<std::size_t>& a, const std::set<std::size_t>& b) {
  std::set<std::size_t> both;
  std::ranges::set_intersection(a, b, std::inserter(both, both.end()));
  return both;
}

/// That of `series`, which stands for so many `points`, like `reference`, to a run on `machine`.
std::optional<double> drift_in(const Trend& trend, const Series& series,
                               const Measurement& reference, std::size_t points,
                               const std::string& machine) {
  if (!trend.is_logarithmic()) {
    return std::nullopt;
  }
  const Budget& budget = trend.figure().budget;
  const Separation separation =
      machine_of(reference) == machine ? Separation::same_machine : Separation::other_machine;
  const double usual = drift_of(budget.metric, budget.scope, series, reference, separation).sigma;
  const double shown = trend.drift(points, separation, usual);
  return shown != usual ? std::optional(shown) : std::nullopt;
}

LevelInfo describe_pool(const History& history, std::span<const Measurement* const> pool,
                        const Measurement& all) {
  std::set<std::string> commits;
  for (const Measurement* one : pool) {
    commits.insert(one->revision.commit);
  }
  return {history.name(), pool.back()->revision.commit, pool.front()->revision.commit,
          static_cast<int>(commits.size()), all.runs + all.light_runs};
}

}  // namespace

LevelFinder::LevelFinder(const History& history, const Track& track)
    : history_(&history), track_(&track) {}

std::optional<Level> LevelFinder::find(std::span<const Budget> budgets,
                                       const Measurement& current) {
  const Measurement* const last = newest();
  if (last == nullptr) {
    return std::nullopt;
  }
  std::vector<Check> checks = check_budgets(budgets, {last, current}, {});
  std::erase_if(checks, [](const Check& check) {
    return !check.budget.gate || check.baseline_samples.empty();
  });
  const auto together =
      std::ranges::count_if(checks, [&](const Check& check) { return !is_a_case(check, *last); });
  const double deviations =
      stats::normal_critical(k_false_end_rate / 2 / static_cast<double>(std::max(together, 1L)));

  std::vector<Runs> own;
  std::optional<Runs> shared;
  for (const Check& check : checks) {
    own.push_back(runs_for(check, deviations));
    if (!is_a_case(check, *last)) {
      shared = shared ? in_both(*shared, own.back()) : own.back();
    }
  }
  if (!shared) {
    shared.emplace();
    for (const Runs& runs : own) {
      shared->insert(runs.begin(), runs.end());
    }
  }
  const std::string machine = machine_of(current);
  std::vector<const Measurement*> pool = read(*shared, machine);
  if (pool.empty()) {
    pool = {last};
  }
  Level level{pooled(pool)};
  level.info = describe_pool(*history_, pool, level.measurement);

  for (std::size_t i = 0; i < checks.size(); ++i) {
    const Budget& budget = checks[i].budget;
    const Runs common = in_both(own[i], *shared);
    const std::vector<const Measurement*> its_pool =
        read(common.empty() ? own[i] : common, machine);
    Series series = pooled_series(its_pool, budget);
    if (series.samples.empty() || !measure_alike(*its_pool.front(), level.measurement)) {
      continue;
    }
    if (const Trend* trend = trend_of(budget)) {
      const TrackedFigure& figure = trend->figure();
      series.drift = drift_in(*trend, series, *its_pool.front(), its_pool.size(), machine);
      series.was_over_budget =
          figure.over_budget && figure.budget.max == budget.max && figure.budget.min == budget.min;
    }
    level.measurement[subject_of(budget.scope)].figures[budget.metric] = std::move(series);
  }
  return level;
}

void LevelFinder::add_drift(Measurement& baseline, const Measurement& current) const {
  for (const auto& [figure, trend] : trends_) {
    const Budget& budget = figure->budget;
    if (trend && has_samples(baseline, budget.metric, budget.scope)) {
      Series& series = baseline[subject_of(budget.scope)].figures[budget.metric];
      series.drift = drift_in(*trend, series, baseline, 1, machine_of(current));
    }
  }
}

const Trend* LevelFinder::trend_of(const Budget& figure) {
  const TrackedFigure* const tracked = track_->find(figure);
  if (tracked != nullptr && !trends_.contains(tracked)) {
    trends_.emplace(tracked, Trend::of(*track_, *tracked));
  }
  return tracked != nullptr && trends_.at(tracked) ? &*trends_.at(tracked) : nullptr;
}

LevelFinder::Runs LevelFinder::runs_for(const Check& check, double deviations) {
  const Trend* const trend = trend_of(check.budget);
  const std::size_t last_run = read_.rbegin()->first;
  // Nothing is known of where this figure last changed.
  if (trend == nullptr || trend->figure().runs.back() < last_run) {
    return {last_run};
  }
  const std::size_t end = trend->values().size();
  std::vector<std::size_t> points = trend->level_before(end, deviations);
  const bool is_in_doubt = trend->may_be_outlier(points);
  has_doubted_ |= is_in_doubt;
  if (is_in_doubt && check.current && check.baseline) {
    // Where noise is large, being nearer to the older level is all that can be asked.
    const bool is_nearer_the_old =
        std::abs(*check.current - *check.baseline) >
        std::abs(trend->values()[end - 2] - trend->values()[end - 1]) / 2;
    if (trend->is_clearly_better(*check.current, *check.baseline,
                                 is_nearer_the_old ? 0 : deviations)) {
      points = trend->level_before(end - 1, deviations);
    }
  }
  Runs runs;
  for (const std::size_t point : points) {
    runs.insert(trend->figure().runs[point]);
  }
  return runs;
}

std::vector<const Measurement*> LevelFinder::read(const Runs& runs, const std::string& machine) {
  const auto is_from_here = [&](std::size_t run) { return track_->runs[run].machine == machine; };
  const bool has_own = std::ranges::any_of(runs, is_from_here);
  std::vector<std::size_t> chosen;
  Runs unread;
  for (auto run = runs.rbegin(); run != runs.rend() && chosen.size() < k_most_pooled; ++run) {
    if (!has_own || is_from_here(*run)) {
      chosen.push_back(*run);
      if (asked_.insert(*run).second) {
        unread.insert(*run);
      }
    }
  }
  if (!unread.empty()) {
    read_.merge(history_->measurements(*track_, unread));
  }
  std::vector<const Measurement*> pool;
  for (const std::size_t run : chosen) {
    const auto found = read_.find(run);
    if (found != read_.end() && (pool.empty() || measure_alike(*pool.front(), found->second))) {
      pool.push_back(&found->second);
    }
  }
  return pool;
}

const Measurement* LevelFinder::newest() {
  for (std::size_t run = track_->runs.size();
       run-- > 0 && asked_.size() < k_most_pooled && read_.empty();) {
    read({run}, "");
  }
  return read_.empty() ? nullptr : &read_.rbegin()->second;
}

}  // namespace perfgate::history
