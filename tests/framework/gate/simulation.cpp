#include "tests/framework/gate/simulation.hpp"

#include <fmt/format.h>

#include <cmath>

#include "framework/gate/judge.hpp"
#include "framework/gate/schedule.hpp"

namespace perfgate::test {
namespace {

Scope scope_of(std::size_t index) {
  return {Scope::Kind::range, fmt::format("{:02}", index)};
}

/// One machine, from the start of a measurement.
class Machine {
 public:
  Machine(const Scenario& scenario, std::mt19937& random, double offset)
      : scenario_(&scenario), random_(&random) {
    // A slow machine is slow for everything that is sensitive to it.
    const double slowness = draw_normal(random);
    for (const NoiseModel& noise : scenario.series) {
      levels_.push_back(offset + slowness * noise.between_machines() +
                        scenario.drift * (1 + noise.deviation() / 0.01) * draw_normal(random));
    }
  }

  /// Adds a run, in which the series `changed` is slower by `change`.
  void measure(Run& run, std::size_t changed = 0, double change = 0) {
    wandered_ += scenario_->wander * draw_normal(*random_);
    const bool is_outlier = draw_uniform(*random_) < scenario_->outliers;
    const double slowdown =
        is_outlier ? std::log(1.05) * std::pow(std::log(2) / std::log(1.05), draw_uniform(*random_))
                   : 0;
    const double mode =
        draw_uniform(*random_) < scenario_->second_mode ? std::log1p(scenario_->mode_gap) : 0;
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      if (run.runs == 0) {
        run.series.push_back({scenario_->metric, scope_of(i)});
      }
      const double noise =
          levels_[i] + wandered_ + slowdown + mode + scenario_->series[i].draw(*random_);
      run.series[i].samples.push_back(1e8 * std::exp(noise) * (i == changed ? 1 + change : 1));
    }
    ++run.runs;
  }

 private:
  const Scenario* scenario_;
  std::mt19937* random_;
  std::vector<double> levels_;
  double wandered_ = 0;
};

WorkloadReport gate_once(const Scenario& scenario, const std::vector<Budget>& budgets,
                         std::mt19937& random) {
  const RunLimits limits;
  Run base{.environment = {.machine = "a"}};
  Run head{.environment = {.machine = scenario.between_machines > 0 ? "b" : "a"}};
  if (!scenario.paired) {
    for (Machine earlier(scenario, random, 0); base.runs < limits.max;) {
      earlier.measure(base);
    }
  }
  Machine machine(scenario, random, scenario.between_machines * draw_normal(random));
  BalancedOrder order(static_cast<std::uint32_t>(random()));
  const std::size_t changed = random() % scenario.series.size();
  Policy policy{count_limits(budgets), count_looks(limits, Stop::when_decided), false,
                scenario.paired};
  // No look before `limits.min` can end the gate, so those are saved.
  while (head.runs < limits.min ||
         next_run(head, check_budgets(budgets, &base, head, policy), limits, Stop::when_decided)) {
    const bool base_first = order.base_goes_first();
    for (const bool is_base : {base_first, !base_first}) {
      if (!is_base) {
        machine.measure(head, changed, scenario.change);
      } else if (scenario.paired) {
        machine.measure(base);
      }
    }
  }
  policy.last_look = true;
  return judge(budgets, &base, head, policy);
}

}  // namespace

double Tally::share(ExitCode code) const {
  return exits.contains(code) ? static_cast<double>(exits.at(code)) / gates : 0;
}

std::ostream& operator<<(std::ostream& out, const Tally& tally) {
  return out << fmt::format("{:6.2f}% failed {:6.2f}% undecided {:5.1f} runs ({} gates)",
                            100 * tally.share(ExitCode::regressed),
                            100 * tally.share(ExitCode::unchecked), tally.mean_runs(), tally.gates);
}

Tally simulate(const Scenario& scenario, int gates) {
  std::vector<Budget> budgets(scenario.series.size());
  for (std::size_t i = 0; i < budgets.size(); ++i) {
    budgets[i] = {.metric = scenario.metric,
                  .scope = scope_of(i),
                  .max_increase = Allowance{scenario.budget}};
  }
  std::mt19937 random(1);
  Tally tally;
  for (; tally.gates < gates; ++tally.gates) {
    const WorkloadReport report = gate_once(scenario, budgets, random);
    ++tally.exits[exit_code(report, false)];
    tally.runs += report.runs;
  }
  return tally;
}

}  // namespace perfgate::test
