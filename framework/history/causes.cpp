#include "framework/history/causes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "framework/compare/setup_differences.hpp"
#include "framework/diagnosis/diagnose.hpp"
#include "framework/gate/judge.hpp"
#include "framework/history/pooling.hpp"

namespace perfgate::history {
namespace {

/// On each side of a change: the most runs that are compared, and those whose machines are.
constexpr std::size_t k_most_compared = 3;
constexpr std::size_t k_runs_for_machines = 5;
/// Another machine explains no larger change of a time on the GPU, and on the host.
constexpr double k_most_by_gpu = 0.03;
constexpr double k_most_by_host = 0.6;
constexpr std::size_t k_changes_at_a_time = 64;

/// A shift, with its ends as places in `Track::runs`.
struct Placed {
  ChangePoint::Part part;
  const Trend* trend = nullptr;
  const stats::Shift* shift = nullptr;
  std::size_t leaves = 0;
  std::size_t arrives = 0;
};
/// The first is the narrowest.
using Together = std::vector<Placed>;

std::vector<Together> gather(std::span<const Trend> trends) {
  std::vector<Placed> all;
  for (std::size_t figure = 0; figure < trends.size(); ++figure) {
    const Trend& trend = trends[figure];
    for (std::size_t move = 0; move < trend.shifts().size(); ++move) {
      const stats::Shift& shift = trend.shifts()[move];
      all.push_back({{figure, move},
                     &trend,
                     &shift,
                     trend.figure().runs[shift.leaves],
                     trend.figure().runs[shift.arrives]});
    }
  }
  std::ranges::stable_sort(all, {}, [](const Placed& one) { return one.arrives - one.leaves; });
  // The ranges of a kind never overlap, so they are in order of either end.
  std::map<std::pair<bool, std::size_t>, Together> by_end;
  for (const Placed& one : all) {
    const bool kind = one.shift->is_gradual;
    const auto next = by_end.upper_bound({kind, one.leaves});
    const bool overlaps = next != by_end.end() && next->first.first == kind &&
                          next->second.front().leaves < one.arrives;
    (overlaps ? next->second : by_end[{kind, one.arrives}]).push_back(one);
  }
  std::vector<Together> changes;
  changes.reserve(by_end.size());
  for (auto& [end, together] : by_end) {
    changes.push_back(std::move(together));
  }
  std::ranges::stable_sort(changes, std::greater<>(),
                           [](const Together& one) { return one.front().arrives; });
  return changes;
}

/// The nearest runs on one side, as long as they are nearer to that side's level than a third of
/// the change, which leaves out a bad night.
std::vector<std::size_t> runs_beside(const Placed& change, bool after) {
  const stats::Shift& shift = *change.shift;
  const std::span<const double> values = change.trend->values();
  const std::size_t nearest = after ? shift.arrives : shift.leaves;
  std::vector<std::size_t> runs;
  // Reading runs is most of a survey's time, and a change that stands far out of the noise needs
  // one.
  constexpr double far = 4;
  const Trend& trend = *change.trend;
  const bool is_plain = trend.is_clearly_better(shift.before, shift.after, far) ||
                        trend.is_clearly_better(shift.after, shift.before, far);
  const std::size_t wanted = is_plain ? 1 : k_most_compared;
  for (std::size_t away = 0; away < 2 * k_most_compared && runs.size() < wanted; ++away) {
    const std::size_t point = after ? nearest + away : nearest - away;
    if (point < values.size() &&
        3 * std::abs(values[point] - (after ? shift.after : shift.before)) <=
            std::abs(shift.after - shift.before)) {
      runs.push_back(change.trend->figure().runs[point]);
    }
  }
  return runs.empty() ? std::vector{after ? change.arrives : change.leaves} : runs;
}

std::optional<Measurement> side_of(const Placed& change, bool after, const Measurements& read) {
  std::vector<const Measurement*> pool;
  for (const std::size_t run : runs_beside(change, after)) {
    if (read.contains(run) && (pool.empty() || measure_alike(*pool.front(), read.at(run)))) {
      pool.push_back(&read.at(run));
    }
  }
  return pool.empty() ? std::nullopt : std::optional(pooled(pool));
}

/// Whether one set of machines gave way to another. Where each run has a machine of its own, that
/// is no news, and how they differ is part of the noise.
bool machines_were_replaced(const Track& track, const Placed& change) {
  const std::span<const TrackedRun> runs(track.runs);
  const auto before =
      runs.first(change.leaves + 1).last(std::min(change.leaves + 1, k_runs_for_machines));
  const auto after = runs.subspan(change.arrives)
                         .first(std::min(runs.size() - change.arrives, k_runs_for_machines));
  std::set<int> old;
  std::set<int> all;
  for (const TrackedRun& run : before) {
    old.insert(run.machine_number);
  }
  all = old;
  for (const TrackedRun& run : after) {
    if (old.contains(run.machine_number)) {
      return false;
    }
    all.insert(run.machine_number);
  }
  return all.size() < before.size() + after.size();
}

bool machine_can_explain(const Placed& change) {
  const Noise noise = change.trend->noise();
  const stats::Shift& shift = *change.shift;
  const double size = change.trend->unit() == Unit::fraction ? 1 : std::abs(shift.before);
  return noise != Noise::exact &&
         std::abs(shift.after - shift.before) <=
             (noise == Noise::host ? k_most_by_host : k_most_by_gpu) * size;
}

/// Names what was new, and adds to the `differences` that the gate found.
Trigger find_trigger(const Track& track, const Together& changes, const Diff& diff,
                     std::vector<Difference>& differences) {
  const auto has = [&](auto... prefixes) {
    return std::ranges::any_of(differences, [&](const Difference& one) {
      return (one.what.starts_with(prefixes) || ...);
    });
  };
  const bool new_suite = has("command", "source", "window", "steps", "env ") ||
                         diff.offered->definitions != diff.current.definitions;
  const bool new_driver = has("driver", "CUDA");
  const bool new_machine = machines_were_replaced(track, changes.front());
  if (new_machine) {
    differences.push_back({"machine", machine_of(*diff.offered), machine_of(diff.current)});
  }
  const std::vector<Difference> libraries = library_differences(*diff.offered, diff.current);
  differences.insert(differences.end(), libraries.begin(), libraries.end());

  for (const auto& [holds, trigger] :
       {std::pair(new_suite, Trigger::suite),
        {new_machine && std::ranges::all_of(changes, machine_can_explain), Trigger::machine},
        {new_driver, Trigger::driver},
        {!libraries.empty(), Trigger::library}}) {
    if (holds) {
      return trigger;
    }
  }
  return Trigger::code;
}

ChangePoint explain(const Track& track, const Together& changes, const Measurements& read) {
  ChangePoint point;
  std::vector<Budget> budgets;
  for (const Placed& change : changes) {
    point.parts.push_back(change.part);
    // Whatever the suite allows, this much is to be explained.
    const Budget& own = change.trend->figure().budget;
    Budget& budget = budgets.emplace_back(Budget{own.metric, own.scope});
    (is_better_higher(own) ? budget.max_decrease : budget.max_increase) = Allowance{};
  }
  const std::optional<Measurement> before = side_of(changes.front(), false, read);
  const std::optional<Measurement> after = side_of(changes.front(), true, read);
  if (!before || !after) {
    return point;
  }
  const Diff diff(&*before, *after);
  WorkloadReport report = judge(budgets, diff, {});
  diagnose(report, diff);
  point.differences = std::move(report.differences);
  point.trigger = find_trigger(track, changes, diff, point.differences);
  point.kernels = std::move(report.kernels);
  // The rules would blame the code for what another machine does to it.
  if (point.trigger != Trigger::machine) {
    point.findings = std::move(report.findings);
  }
  return point;
}

}  // namespace

std::vector<ChangePoint> explain_changes(const History& history, const Track& track,
                                         std::span<const Trend> trends) {
  const std::vector<Together> all = gather(trends);
  std::vector<ChangePoint> points;
  while (points.size() < all.size()) {
    const auto some = std::span(all).subspan(
        points.size(), std::min(all.size() - points.size(), k_changes_at_a_time));
    std::set<std::size_t> runs;
    for (const Together& changes : some) {
      for (const bool after : {false, true}) {
        std::ranges::copy(runs_beside(changes.front(), after), std::inserter(runs, runs.end()));
      }
    }
    const Measurements read = history.measurements(track, runs);
    for (const Together& changes : some) {
      points.push_back(explain(track, changes, read));
    }
  }
  return points;
}

}  // namespace perfgate::history
