#include "framework/pipeline/bisect/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "framework/base/text.hpp"
#include "framework/compare/comparison.hpp"
#include "framework/history/trend.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

/// A time that moved by less has no commit to answer for it.
constexpr double k_least_worsening = 0.0025;
/// Of the difference between the ends.
constexpr double k_most_share = 1.5;

/// By how much the head was higher in each round, or with `downwards`, lower.
std::vector<double> differences_in(const Check& check, bool downwards) {
  std::vector<double> differences(
      std::min(check.baseline_samples.size(), check.current_samples.size()));
  for (std::size_t round = 0; round < differences.size(); ++round) {
    differences[round] =
        (downwards ? -1 : 1) * (check.current_samples[round] - check.baseline_samples[round]);
  }
  return differences;
}

/// A figure that is worse at the bad end, whether or not by more than its budget.
struct Worsening {
  BisectTarget target;
  std::vector<double> differences;
  /// The greater is the better to follow: what fails, and then what stands out of its noise.
  std::pair<bool, double> merit;
};

std::optional<Worsening> worsening_in(const Check& check, const Gated& ends, double tail) {
  if (!check.change) {
    return std::nullopt;
  }
  const Budget& budget = check.budget;
  const Noise noise = metric_of(budget).noise;
  const Comparison comparison(
      check.baseline_samples, check.current_samples, noise, true, Outliers::set_aside,
      ends.measurement.turns.contains(check.kind) ? Samples::in_pairs : Samples::apart);
  const double change = comparison.change().estimate;
  const bool downwards =
      check.verdict == Verdict::regressed ? change < 0 : history::is_better_higher(budget);
  const double size = downwards ? -change : change;
  const Bounds bounds = comparison.bounds(tail).value_or(Bounds{-HUGE_VAL, HUGE_VAL});
  const bool is_sure = (downwards ? -bounds.high : bounds.low) > 0 &&
                       (noise == Noise::exact || size >= k_least_worsening);
  std::vector<double> differences = differences_in(check, downwards);
  if ((!is_sure && check.verdict != Verdict::regressed) || stats::median(differences) <= 0) {
    return std::nullopt;
  }
  return Worsening{
      {ends.report.suite, ends.report.name, budget.metric, budget.scope, check.unit,
       comparison.baseline(), comparison.current()},
      std::move(differences),
      {budget.gate && diagnosis::raises_alarm(check), size / (bounds.high - bounds.low)}};
}

std::optional<Worsening> clearest_worsening(std::span<const Gated> all) {
  double checks = 0;
  for (const Gated& ends : all) {
    checks += static_cast<double>(ends.report.checks.size());
  }
  std::optional<Worsening> best;
  for (const Gated& ends : all) {
    for (const Check& check : ends.report.checks) {
      // Half, since the ends may be looked at twice.
      std::optional<Worsening> one = worsening_in(check, ends, k_false_alarm_rate / 2 / checks);
      if (one && (!best || one->merit > best->merit)) {
        best = std::move(one);
      }
    }
  }
  return best;
}

/// `workload` with only what it takes to measure `target`, in so many rounds.
Workload narrowed(Workload workload, const BisectTarget& target, int rounds) {
  std::erase_if(workload.budgets, [&](const Budget& budget) {
    return budget.metric != target.metric || budget.scope.kind != target.scope.kind ||
           (budget.scope != target.scope && !budget.each &&
            budget.scope.kind != Scope::Kind::benchmark);
  });
  if (workload.budgets.empty()) {
    workload.budgets = {
        {.metric = target.metric, .scope = target.scope, .max_increase = Allowance{}}};
  }
  workload.runs.min = workload.runs.max = std::clamp(rounds, workload.runs.min, workload.runs.max);
  workload.explain = workload.locate = false;
  return workload;
}

class Search {
 public:
  Search(std::span<const Workload> workloads, const BisectMeans& means, BisectResult& result)
      : workloads_(workloads),
        means_(&means),
        result_(&result),
        ends_{0, result.commits.size() - 1} {}

  void run() {
    BisectProgress& progress = result_->progress;
    if (!progress.target && !compare_ends()) {
      return;
    }
    const BisectTarget& target = *progress.target;
    const auto workload = std::ranges::find_if(workloads_, [&](const Workload& one) {
      return one.suite == target.suite && one.name == target.workload;
    });
    if (workload == workloads_.end()) {
      throw Error("bisect.json", "this bisection is of another workload", "remove the file");
    }
    const std::vector<double> weights = means_->weigh(target);
    for (;;) {
      means_->keep(progress);
      const stats::Bisection bisection(weights, progress.trials, skipped());
      const std::optional<stats::CommitPair> pair = bisection.next();
      if (!pair) {
        conclude(*workload, bisection);
        return;
      }
      try_pair(narrowed(*workload, target, bisection.rounds_needed()), *pair);
    }
  }

 private:
  std::set<std::size_t> skipped() const {
    std::set<std::size_t> commits;
    for (const auto& [commit, cause] : result_->progress.skipped) {
      commits.insert(commit);
    }
    return commits;
  }

  /// Whether they differ. A gate stops once it is within its budgets, so that alone is no answer.
  bool compare_ends() {
    Report report;
    for (const Stop stop : {Stop::when_decided, Stop::at_max}) {
      std::vector<Gated> all;
      std::vector<WorkloadReport> reports;
      for (Workload workload : workloads_) {
        workload.explain = workload.locate = false;
        reports.push_back(all.emplace_back(means_->compare(workload, ends_, stop)).report);
      }
      report = report_of(std::move(reports));
      if (std::optional<Worsening> worst = clearest_worsening(all)) {
        result_->progress.target = worst->target;
        result_->progress.trials = {{ends_, std::move(worst->differences)}};
        return true;
      }
      std::ranges::for_each(report.workloads, require_comparison);
    }
    const auto may_differ = [](const WorkloadReport& workload) {
      return std::ranges::any_of(workload.checks, [](const Check& check) {
        return check.budget.gate &&
               (check.verdict == Verdict::regressed || check.undecided == Undecided::beyond_limit);
      });
    };
    if (std::ranges::any_of(report.workloads, may_differ)) {
      result_->candidates.resize(ends_.head);
      std::iota(result_->candidates.begin(), result_->candidates.end(), 1);
    }
    result_->report = std::move(report);
    return false;
  }

  static void require_comparison(const WorkloadReport& report) {
    if (std::ranges::none_of(report.checks,
                             [](const Check& check) { return check.change.has_value(); })) {
      const Problem problem = report.problem.value_or(
          Problem{report.notes.empty() ? "they have no figure in common" : report.notes.front()});
      throw InvalidRun({fmt::format("the ends cannot be compared in {}/{}: {}", report.suite,
                                    report.name, problem.cause),
                        "both must build and run from a fresh checkout; name others, or select "
                        "workloads with --only"});
    }
  }

  void try_pair(const Workload& workload, stats::CommitPair pair) {
    BisectProgress& progress = result_->progress;
    const BisectTarget& target = *progress.target;
    const auto [head, report] = means_->compare(workload, pair, Stop::when_decided);
    const auto check = std::ranges::find_if(report.checks, [&](const Check& one) {
      return one.budget.metric == target.metric && one.budget.scope == target.scope;
    });
    const bool has_head = check != report.checks.end() && !check->current_samples.empty();
    if (has_head && !check->baseline_samples.empty()) {
      progress.trials.push_back({pair, differences_in(*check, target.bad < target.good)});
      return;
    }
    // An end has been measured, so it is to blame only if it failed outright.
    const bool head_failed =
        report.problem ? head.problem.has_value() : !has_head || pair.base == ends_.base;
    const std::size_t commit = head_failed ? pair.head : pair.base;
    const std::string cause =
        report.problem ? report.problem->cause : "it does not give " + target.metric;
    if (commit == ends_.base || commit == ends_.head) {
      throw InvalidRun({fmt::format("the end {} can no longer be measured: {}",
                                    short_id(result_->commits[commit].id), cause),
                        "mend that, and the same command goes on from here"});
    }
    progress.skipped[commit] = cause;
  }

  void conclude(const Workload& workload, const stats::Bisection& bisection) {
    result_->candidates = bisection.candidates();
    if (const std::optional<stats::CommitPair> pair = bisection.found()) {
      // Much of it was undone later, perhaps all, and what is worse now may have come since.
      if (bisection.share_of(*pair) > k_most_share) {
        result_->candidates.resize(ends_.head - pair->base);
        std::iota(result_->candidates.begin(), result_->candidates.end(), pair->base + 1);
        return;
      }
      result_->share = bisection.share_of(*pair);
      auto [head, report] = means_->compare(workload, *pair, Stop::when_decided);
      result_->report = report_of({std::move(report)});
    }
  }

  std::span<const Workload> workloads_;
  const BisectMeans* means_;
  BisectResult* result_;
  stats::CommitPair ends_;
};

}  // namespace

void search_commits(std::span<const Workload> workloads, const BisectMeans& means,
                    BisectResult& result) {
  Search(workloads, means, result).run();
}

}  // namespace perfgate
