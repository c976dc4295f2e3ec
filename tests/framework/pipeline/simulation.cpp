#include "tests/framework/pipeline/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>
#include <ranges>
#include <utility>

#include "framework/gate/changed_speed.hpp"
#include "framework/pipeline/gated.hpp"
#include "framework/pipeline/measuring_loop.hpp"
#include "framework/sampling/launch_pace.hpp"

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
      : scenario_(&scenario), random_(&random), yardstick_(offset) {
    if (scenario.yardstick_error) {
      yardstick_ += *scenario.yardstick_error / std::numbers::sqrt2 * draw_normal(random);
    }
    // A slow machine is slow for everything that is sensitive to it.
    const double slowness = draw_normal(random);
    for (const NoiseModel& noise : scenario.series) {
      levels_.push_back(offset + slowness * noise.between_machines() +
                        scenario.drift * (1 + noise.deviation() / 0.01) * draw_normal(random));
    }
  }

  /// A run in which the series `changed` is slower by `change`.
  /// It takes turns if it is given the noise that it `shares` with the other side.
  Sample run(std::size_t changed, double change, std::optional<double> shares = std::nullopt) {
    wandered_ += shares ? 0 : scenario_->wander * draw_normal(*random_);
    const bool is_outlier = draw_uniform(*random_) < scenario_->outliers;
    const double slowdown =
        is_outlier ? std::log(1.05) * std::pow(std::log(2) / std::log(1.05), draw_uniform(*random_))
                   : 0;
    const double mode =
        draw_uniform(*random_) < scenario_->second_mode ? std::log1p(scenario_->mode_gap) : 0;
    Sample sample;
    const double crowding = scenario_->has_neighbours && !shares ? meet_neighbours(sample) : 0;
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      const double own = shares ? *shares + scenario_->noise_in_turns * draw_normal(*random_)
                                : scenario_->series[i].draw(*random_);
      const double noise = levels_[i] + wandered_ + slowdown + mode + crowding + own;
      sample.add(subject_of(scope_of(*scenario_, i)), scenario_->metric,
                 1e8 * std::exp(noise) * (i == changed ? 1 + change : 1));
    }
    if (scenario_->has_neighbours) {
      sample.subjects[subject_of(Scope{})].figures["wall_time"] =
          sample.subjects[subject_of(scope_of(*scenario_, 0))].figures[scenario_->metric];
    }
    if (scenario_->yardstick_error) {
      sample.add({subjects::k_yardstick}, k_time,
                 1e6 * std::exp(yardstick_ + wandered_ +
                                scenario_->yardstick_noise * draw_normal(*random_)));
    }
    sample.turn_steps = shares ? 6 : 0;
    return sample;
  }

  double draw_noise() { return scenario_->series.front().draw(*random_); }
  const Scenario& scenario() const { return *scenario_; }

 private:
  /// Gives the logarithm of what they cost this run. As measured on an H200's host, a neighbour
  /// makes launches take 1.45 times as long, and the program and the yardstick 1.7 times.
  double meet_neighbours(Sample& sample) {
    if (!usual_share_) {
      usual_share_ = draw_uniform(*random_);
    }
    const auto share_of_time = [&] {
      return std::clamp(*usual_share_ + 0.2 * draw_normal(*random_), 0.0, 1.0);
    };
    const double share = share_of_time();
    if (scenario_->shows_pace) {
      const Subject pace{subjects::k_yardstick, launch_pace::k_name};
      sample.add(pace, launch_pace::k_each, 5500 * (1 + 0.45 * share));
      sample.add(pace, launch_pace::k_brisk, 0.9);
    }
    sample.add({subjects::k_yardstick}, k_time, 1e6 * (1 + 0.7 * share_of_time()));
    sample.add(subject_of(Scope{}), "gpu_idle_fraction", 0.9);
    sample.add(subject_of(Scope{}), "kernel_count", 30000);
    return std::log1p(0.7 * share);
  }

  std::optional<double> usual_share_;
  const Scenario* scenario_;
  std::mt19937* random_;
  double yardstick_;
  std::vector<double> levels_;
  double wandered_ = 0;
};

/// One revision of the program, on a machine.
struct SimulatedSource final : SampleSource {
  Machine* machine = nullptr;
  std::string machine_name;
  std::size_t changed = 0;
  double change = 0;
  /// What each of the next runs shares with the other side's.
  std::deque<double> shared_noise;

  Sample take(RunKind, int) override {
    if (shared_noise.empty()) {
      return machine->run(changed, change);
    }
    const double shared = shared_noise.front();
    shared_noise.pop_front();
    return machine->run(changed, change, shared);
  }
  std::vector<RunKind> take_ahead(std::span<const RunOrder> wanted, SampleSource* partner,
                                  const AnnounceBatch&) override {
    std::vector<RunKind> kinds;
    const Scenario& scenario = machine->scenario();
    const std::size_t count = std::min(worth_taking(wanted, scenario.batch), scenario.room);
    for (const RunOrder& order : wanted.first(count)) {
      kinds.push_back(order.kind);
      if (order.in_turns && scenario.noise_in_turns > 0) {
        shared_noise.push_back(machine->draw_noise());
        dynamic_cast<SimulatedSource&>(*partner).shared_noise = shared_noise;
      }
    }
    return kinds;
  }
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
  const std::size_t changed = random() % scenario.series.size();
  const char* const here = scenario.between_machines > 0 ? "b" : "a";
  const Policy policy = GateContext{.limits = count_limits(workload.budgets)}.policy(workload.runs);
  const bool is_elsewhere = scenario.between_machines > 0;
  Collector head = collect(workload, machine, here, changed, scenario.change);
  Collector base = collect(workload, machine, here);
  const Reference reference{&stored, scenario.paired ? &base : nullptr, seed,
                            is_elsewhere && scenario.can_run_base};
  const auto gate = [&](Collector& side, const Reference& against) {
    measure(side, against, policy, Stop::when_decided);
    return judge(workload.budgets, against.diff_with(side), policy);
  };
  WorkloadReport report = gate(head, reference);
  const auto hangs = [&](const Check& check) {
    return hangs_on_speed(check, reference.diff_with(head));
  };
  if (!scenario.can_run_base || (!is_elsewhere && std::ranges::none_of(report.checks, hangs))) {
    return report;
  }
  // As a Settlement does, which needs git.
  Collector again = collect(workload, machine, here, changed, scenario.change);
  WorkloadReport paired = gate(again, {.base = &base, .seed = seed});
  const Diff to_stored(&stored, again.so_far());
  const auto fails = [&](const Check& check) { return fails_at_any_speed(check, to_stored); };
  if (exit_code(paired, false) == ExitCode::passed &&
      std::ranges::any_of(check_budgets(workload.budgets, to_stored, policy), fails)) {
    report = gate(head, {&stored});
    report.runs += paired.runs;
    return report;
  }
  paired.runs += report.runs;
  return paired;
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
  workload.locate = false;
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
