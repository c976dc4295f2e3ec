#include "tests/framework/pipeline/simulation.hpp"

#include <fmt/format.h>

#include <cmath>

#include "framework/pipeline/gated.hpp"
#include "framework/pipeline/measuring_loop.hpp"

namespace perfgate::test {
namespace {

Scope scope_of(const Scenario& scenario, std::size_t index) {
  return {scenario.are_cases ? Scope::Kind::benchmark : Scope::Kind::range,
          fmt::format("{:02}", index)};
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

  /// A run in which the series `changed` is slower by `change`.
  Sample run(std::size_t changed, double change) {
    wandered_ += scenario_->wander * draw_normal(*random_);
    const bool is_outlier = draw_uniform(*random_) < scenario_->outliers;
    const double slowdown =
        is_outlier ? std::log(1.05) * std::pow(std::log(2) / std::log(1.05), draw_uniform(*random_))
                   : 0;
    const double mode =
        draw_uniform(*random_) < scenario_->second_mode ? std::log1p(scenario_->mode_gap) : 0;
    Sample sample;
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      const double noise =
          levels_[i] + wandered_ + slowdown + mode + scenario_->series[i].draw(*random_);
      sample.add(subject_of(scope_of(*scenario_, i)), scenario_->metric,
                 1e8 * std::exp(noise) * (i == changed ? 1 + change : 1));
    }
    return sample;
  }

 private:
  const Scenario* scenario_;
  std::mt19937* random_;
  std::vector<double> levels_;
  double wandered_ = 0;
};

/// One revision of the program, on a machine.
struct SimulatedSource final : SampleSource {
  Machine* machine = nullptr;
  std::string machine_name;
  std::size_t changed = 0;
  double change = 0;

  Sample take(RunKind, int) override { return machine->run(changed, change); }
  RunLimits limits() const override { return {}; }
  Provenance provenance() const override { return {.environment = {.machine = machine_name}}; }
};

Collector collect(const Workload& workload, Machine& machine, const char* machine_name,
                  std::size_t changed = 0, double change = 0) {
  auto source = std::make_unique<SimulatedSource>();
  source->machine = &machine;
  source->machine_name = machine_name;
  source->changed = changed;
  source->change = change;
  return {workload, std::move(source), [](std::string_view) {}};
}

WorkloadReport gate_once(const Scenario& scenario, const Workload& workload, std::mt19937& random) {
  Measurement stored{{.environment = {.machine = "a"}}};
  if (!scenario.paired) {
    for (Machine earlier(scenario, random, 0); stored.runs < workload.runs.max;) {
      stored.add(earlier.run(0, 0));
    }
  }
  Machine machine(scenario, random, scenario.between_machines * draw_normal(random));
  const std::size_t seed = random();
  Collector base = collect(workload, machine, "a");
  Collector head = collect(workload, machine, scenario.between_machines > 0 ? "b" : "a",
                           random() % scenario.series.size(), scenario.change);
  const Reference reference{&stored, scenario.paired ? &base : nullptr, seed};
  const GateContext context{.limits = count_limits(workload.budgets)};
  measure(head, reference, context.policy(workload.runs), context.stop);
  return judge(workload.budgets, reference.diff_with(head), context.policy(workload.runs));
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
  Workload workload;
  std::vector<Budget>& budgets = workload.budgets;
  budgets.resize(scenario.are_cases ? 1 : scenario.series.size());
  for (std::size_t i = 0; i < budgets.size(); ++i) {
    budgets[i] = {
        .metric = scenario.metric,
        .scope = scenario.are_cases ? Scope{Scope::Kind::benchmark, "*"} : scope_of(scenario, i),
        .max_increase = Allowance{scenario.budget}};
  }
  std::mt19937 random(1);
  Tally tally;
  for (; tally.gates < gates; ++tally.gates) {
    const WorkloadReport report = gate_once(scenario, workload, random);
    ++tally.exits[exit_code(report, false)];
    tally.runs += report.runs;
  }
  return tally;
}

}  // namespace perfgate::test
