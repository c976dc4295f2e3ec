#include "framework/gate/notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "framework/base/text.hpp"
#include "framework/compare/comparison.hpp"
#include "framework/gate/host_speed.hpp"
#include "framework/gate/other_machine.hpp"
#include "framework/metrics/metric.hpp"

namespace perfgate {
namespace {

bool gates_with(const WorkloadReport& report, Verdict verdict) {
  return std::ranges::any_of(report.checks, [&](const Check& check) {
    return check.budget.gate && check.verdict == verdict;
  });
}

void note_discards(WorkloadReport& report, const Measurement& measurement) {
  if (!measurement.discards.empty()) {
    const std::set causes(measurement.discards.begin(), measurement.discards.end());
    report.notes.push_back(fmt::format("{} discarded and taken again: {}.",
                                       counted(measurement.discards.size(), "run") +
                                           (measurement.discards.size() == 1 ? " was" : " were"),
                                       fmt::join(causes, "; ")));
  }
}

void note_tolerated(WorkloadReport& report, const Measurement& measurement,
                    std::string_view whose) {
  if (!measurement.tolerated.empty()) {
    report.notes.push_back(
        fmt::format("{} times are unreliable: {}. Only counts gated, so the run was kept.", whose,
                    measurement.tolerated));
  }
}

std::string why_traced(const Check& check, const Diff& diff) {
  const Measurement* baseline = diff.baseline;
  const Measurement& current = diff.current;
  if (at_one_speed(check.budget, diff)) {
    return "the host's speed varied, and only traced runs show it";
  }
  const Series* now = find_series(current, check.budget.metric, check.budget.scope);
  const Series* before = baseline != nullptr
                             ? find_series(*baseline, check.budget.metric, check.budget.scope)
                             : nullptr;
  if (now->light && before != nullptr) {
    return "the baseline has no light runs for them";
  }
  if (current.step_marker && current.step_marker->is_in_launches() &&
      (current.window.starts_with("steps") || check.budget.metric == "step_time")) {
    return "a light run cannot see these steps. It can see an NVTX range around each";
  }
  if (check.budget.scope == Scope{} && current.window == "all") {
    return "the window 'all' allows no light run. An NVTX window that ends in a sync does";
  }
  if (check.budget.metric == "step_time") {
    return "GPU work is still in flight when a step ends, which allows no light run";
  }
  return fmt::format("GPU work is still in flight when the {} closes, which allows no light run",
                     check.budget.scope == Scope{} ? "window" : "range");
}

void note_overhead(WorkloadReport& report, const Diff& diff) {
  const Measurement& current = diff.current;
  if (report.probe_overhead &&
      std::ranges::count(report.checks, RunKind::light, &Check::kind) > 0) {
    const Series& wall = *find_series(current, "wall_time");
    const auto bounds =
        Comparison(*wall.light, wall.samples, Noise::host, true).bounds(k_shown_tail);
    report.notes.push_back(fmt::format(
        "Host times are from {}. Traced runs differ by {}, {}.",
        counted(current.light_runs, "light run"), format_relative(*report.probe_overhead),
        bounds && bounds->low > 0 ? "which is the probe's overhead"
                                  : "so the probe's overhead is within the noise"));
  }
  std::map<std::string, std::set<std::string_view>> traced;
  for (const Check& check : report.checks) {
    const Metric* metric = find_metric(check.budget.metric);
    if (current.source == k_source_names.of(Source::probe) && check.current && metric != nullptr &&
        metric->suits_light_runs() && metric->noise == Noise::host &&
        check.kind == RunKind::traced) {
      traced[why_traced(check, diff)].insert(metric->name);
    }
  }
  for (const auto& [reason, metrics] : traced) {
    report.notes.push_back(fmt::format("Figures of {} include the probe's overhead: {}.",
                                       fmt::join(metrics, " and "), reason));
  }
}

void note_other_machine(WorkloadReport& report, const Diff& diff) {
  const auto leans = [&](const Check& check) {
    return check.change && leans_on_machine(check, diff);
  };
  if (std::ranges::any_of(report.checks, leans)) {
    report.notes.emplace_back(
        "The baseline is from another machine, so only large changes in host times show. To see "
        "smaller ones, measure both sides here with --against REF.");
  }
}

void note_short_baseline(WorkloadReport& report, const Diff& diff) {
  if (diff.baseline != nullptr && !diff.is_paired() && diff.baseline->stopped_early &&
      std::ranges::count(report.checks, Verdict::inconclusive, &Check::verdict) > 0) {
    report.notes.push_back(
        fmt::format("The baseline is from a gate that stopped after {}, which leaves checks less "
                    "sure. 'perfgate bless SUITE' takes a full one.",
                    counted(diff.baseline->runs + diff.baseline->light_runs, "run")));
  }
}

void note_turns(WorkloadReport& report, const Measurement& current) {
  if (!current.turns.empty()) {
    report.notes.push_back(
        fmt::format("The sides took turns of about {}, and are compared pair by pair.",
                    counted(current.turns.begin()->second, "step")));
  } else if (!current.why_no_turns.empty()) {
    report.notes.push_back(
        fmt::format("The sides ran as whole processes, not in turns by steps, since {}.",
                    current.why_no_turns));
  }
  if (!current.why_alone.empty()) {
    report.notes.push_back(fmt::format(
        "Runs that were alive together were discarded, and taken again one by one: {}. 'turns = "
        "false' saves the attempt.",
        current.why_alone));
  }
}

/// Default budgets are set on what was measured, so what neither side could measure has no check.
void note_unwatched(WorkloadReport& report, const Measurement& current) {
  const auto is_default = [](const Check& check) { return check.budget.place.file.empty(); };
  if (std::ranges::none_of(report.checks, is_default)) {
    return;
  }
  std::map<std::string, std::vector<std::string_view>> by_cause;
  for (const Metric& metric : all_metrics()) {
    const Series* series = find_series(current, metric.name);
    const auto is_on_it = [&](const Check& check) { return check.budget.metric == metric.name; };
    // Most programs have no steps.
    if (metric.default_budget && metric.name != "step_time" &&
        metric.name != "tensor_memory_growth" && series != nullptr && !series->missing.empty() &&
        std::ranges::none_of(report.checks, is_on_it)) {
      by_cause[series->missing].push_back(metric.name);
    }
  }
  for (const auto& [cause, metrics] : by_cause) {
    report.notes.push_back(fmt::format("Not checked: {}, as {}.", fmt::join(metrics, ", "), cause));
  }
}

void note_skipped(WorkloadReport& report, const Measurement& current) {
  std::vector<std::string_view> names;
  for (const Record& benchmark : current.all(subjects::k_benchmark)) {
    if (const Series* time = benchmark.find("real_time"); time != nullptr && time->was_skipped()) {
      names.emplace_back(benchmark.subject.name);
    }
  }
  if (!names.empty()) {
    constexpr std::size_t most_named = 10;
    report.notes.push_back(
        fmt::format("{} skipped, and not checked: {}{}.",
                    counted(names.size(), "benchmark") + (names.size() == 1 ? " was" : " were"),
                    fmt::join(std::span(names).first(std::min(names.size(), most_named)), ", "),
                    names.size() > most_named ? " and others" : ""));
  }
}

}  // namespace

void add_notes(WorkloadReport& report, const Diff& diff) {
  const Measurement* baseline = diff.baseline;
  const Measurement& current = diff.current;
  const bool paired = diff.is_paired();
  if (baseline != diff.offered) {
    report.notes.emplace(
        report.notes.begin(),
        paired ? "The base measures another window and was not used."
               : "The baseline covers another window and was not used. Run 'perfgate bless'.");
  }
  if (baseline != nullptr) {
    if (report.outcome == Verdict::improved && !paired && !current.source.empty()) {
      report.notes.emplace_back(
          "Run 'perfgate bless' with the suite, so that the gain is not lost unseen.");
    }
    if (baseline->runs == 1 && current.runs == 1 && gates_with(report, Verdict::inconclusive)) {
      report.notes.emplace_back(
          "One run a side cannot tell a change in time from noise; more runs can.");
    }
    note_tolerated(report, *baseline, "The baseline's");
    if (paired) {
      note_discards(report, *baseline);
    } else {
      note_other_machine(report, diff);
      note_short_baseline(report, diff);
    }
  }
  if (!current.why_unexplained.empty()) {
    report.notes.push_back(
        fmt::format("No counters were read to explain kernels: {}.", current.why_unexplained));
  }
  if (current.cut_short_of) {
    report.notes.emplace_back(
        "--max-time ran out, so there are fewer runs than the checks wanted.");
  }
  note_unwatched(report, current);
  note_skipped(report, current);
  note_tolerated(report, current, "These");
  note_discards(report, current);
  note_turns(report, current);
  note_overhead(report, diff);
}

}  // namespace perfgate
