#include "framework/suite/starter/starter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "framework/base/text.hpp"
#include "framework/base/workflow_commands.hpp"
#include "framework/compare/per_step.hpp"
#include "framework/gate/default_budgets.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/suite/starter/figure_offers.hpp"
#include "framework/suite/starter/limit_in_turns.hpp"
#include "framework/suite/starter/window_choice.hpp"
#include "framework/trace/test_cases.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {
namespace {

using namespace std::chrono_literals;

constexpr double k_jitter_of_range = 200e3;
/// In a loop that keeps a pace, the range is no more of a step, and a GPU is no less idle.
constexpr double k_most_of_paced_step = 0.75;
constexpr double k_idle_when_paced = 0.5;

/// A TOML string in which no variable expands.
std::string literal(std::string_view text) {
  std::string escaped;
  for (const char byte : replace_all(text, "${", "$${")) {
    if (static_cast<unsigned char>(byte) < ' ') {
      escaped += fmt::format("\\u{:04x}", byte);
    } else {
      escaped.append(byte == '"' || byte == '\\' ? "\\" : "").push_back(byte);
    }
  }
  return inert_literal('"' + escaped + '"', LiteralSyntax::toml);
}

/// After the script where there is one: "train" for `python3 -u train.py`.
std::string name_for(const std::vector<std::string>& command) {
  const auto script = std::ranges::find_if(command, [](const std::string& word) {
    return !word.starts_with('-') && (word.ends_with(".py") || word.ends_with(".sh"));
  });
  const std::string name =
      slug(Path(script != command.end() ? *script : command.front()).stem().string());
  return name.empty() ? "workload" : name.substr(0, 40);
}

/// An allowance as a suite spells it.
std::string spelled(const Allowance& allowance, Unit unit) {
  if (allowance.relative || unit == Unit::fraction) {
    return fmt::format("\"{:g}{}\"", 100 * allowance.amount, allowance.relative ? "%" : "pp");
  }
  return unit == Unit::count ? fmt::format("{:.0f}", allowance.amount)
                             : fmt::format("\"{}\"", format_value(allowance.amount, unit));
}

/// What a time moves by however short it is: a timer's ticks, the start of a process, or a
/// slice that the scheduler gave to another.
double jitter_of(std::string_view metric, const Window& window, int steps) {
  if (metric == "wall_time") {
    return window == Window{} ? 20e6 : k_jitter_of_range;
  }
  if (metric == "step_time") {
    return std::ceil(k_jitter_of_range / steps);
  }
  if (metric == "step_time_p99") {
    return 2e6;
  }
  return metric == "kernel_time" ? 20e3 : 0;
}

/// XLA does so while it compiles.
bool autotunes(const Trace& trace) {
  return std::ranges::any_of(trace.spans, [&](const Span& span) {
    return span.kind == SpanKind::autotune ||
           (span.kind == SpanKind::compile && trace.names[span.name].starts_with("Xla"));
  });
}

/// Why such a metric has a limit of its size.
std::string_view reason_for(const Metric& metric, bool is_autotuned) {
  if (!metric.tail_of.empty()) {
    return "A stall in a few steps hardly moves their mean. A tail is noisy, so its limit is wide.";
  }
  if (metric.noise == Noise::host) {
    return "Times on the host move by 3 to 10% between runs.";
  }
  if (metric.unit == Unit::nanoseconds) {
    return is_autotuned ? "An autotuner may pick other kernels in each run, so this is not 3%."
                        : "Time on the GPU repeats to about 1%.";
  }
  return metric.is_level
             ? "Peaks repeat, but move with an allocator's blocks."
             : "Counts and bytes repeat. These allow what costs too little time to matter.";
}

/// The defaults at their size for this workload, and a tail if there are steps enough.
std::vector<Budget> budgets_for(const Measurement& run, const Window& window, bool is_autotuned) {
  std::vector<Budget> budgets = default_budgets(nullptr, run);
  if (window.kind == Window::Kind::steps && has_samples(run, "step_time_p99")) {
    budgets.push_back({.metric = "step_time_p99", .max_increase = Allowance{0.5}});
  }
  for (Budget& budget : budgets) {
    Allowance& allowance = budget.max_increase.value();
    if (budget.scope != Scope{} || !allowance.relative) {
      continue;
    }
    allowance.amount = is_autotuned && budget.metric == "kernel_time" ? 0.05 : allowance.amount;
    if (const double jitter = jitter_of(budget.metric, window, steps_of(run).value_or(1));
        allowance.amount * typical_of(run, budget.metric) < jitter) {
      allowance = {.amount = jitter, .relative = false};
    }
  }
  return budgets;
}

std::string budget_line(const Budget& budget) {
  const Unit unit = metric_of(budget).unit;
  const std::string floor =
      budget.min_change > 0 ? ", min_change = " + spelled({budget.min_change, false}, unit) : "";
  return fmt::format("{} = {{ max_increase = {}{} }}", budget.metric,
                     spelled(budget.max_increase.value(), unit), floor);
}

/// Under their reasons, in the order in which those first come up.
std::string workload_budgets_text(std::span<const Budget> budgets, const Measurement& run,
                                  bool is_autotuned) {
  std::vector<std::pair<std::string_view, std::string>> groups;
  for (const Budget& budget : budgets) {
    const Metric metric = metric_of(budget);
    const std::string_view reason = reason_for(metric, is_autotuned);
    auto group = std::ranges::find(groups, reason, [](const auto& one) { return one.first; });
    group = group != groups.end() ? group : groups.insert(group, {reason, ""});
    group->second += fmt::format("{:<50}# {} in this run\n", budget_line(budget) + " ",
                                 format_value(typical_of(run, budget.metric), metric.unit));
  }
  std::string text = groups.empty() ? "" : "[workload.budgets]\n";
  for (const auto& [reason, lines] : groups) {
    text += fmt::format("# {}\n{}", reason, lines);
  }
  return text;
}

std::string case_budget_text(const Budget& budget) {
  const bool is_benchmark = budget.scope.kind == Scope::Kind::benchmark;
  return fmt::format("[workload.{}.{}]\n# {}\n{}{}\n", is_benchmark ? "benchmarks" : "ranges",
                     literal(budget.scope.pattern),
                     is_benchmark ? "For one call, however many the harness makes."
                                  : "For all that each test launches.",
                     budget.each ? "each = true\n" : "", budget_line(budget));
}

/// A loop that keeps a pace, as for frames or requests, takes as long however slow its work gets.
std::string paced_range_text(const TraceView& view, const Window& window) {
  const std::optional<StepMarker>& marker = view.steps().marker;
  if (window.kind != Window::Kind::steps || !marker || marker->kind != StepMarker::Kind::range) {
    return "";
  }
  const Budget budget{.metric = "wall_time_p50",
                      .scope = {Scope::Kind::range, glob_of(*marker)},
                      .max_increase = Allowance{0.25},
                      .min_change = k_jitter_of_range};
  Measurement run;
  run.add(sample_metrics(view, {&budget.scope, 1}));
  const double share = typical_of(run, "wall_time", budget.scope) / typical_of(run, "wall_time");
  if (!has_samples(run, budget.metric, budget.scope) || share > k_most_of_paced_step ||
      (view.has_gpu_work() && typical_of(run, "gpu_idle_fraction") < k_idle_when_paced)) {
    return "";
  }
  return fmt::format(
      "\n[workload.ranges.{}]\n# It is only {} of a step, so it could grow without the step.\n{}\n",
      literal(budget.scope.pattern), format_value(share, Unit::fraction), budget_line(budget));
}

std::string budgets_text(const TraceView& view, const Window& window, bool on_gpu,
                         std::optional<std::size_t> in_turn) {
  Measurement run;
  add_window(run, view, {}, window);
  std::erase_if(run[subject_of(Scope{})].figures, [&](const auto& figure) {
    return !on_gpu && !find_metric(figure.first)->available_from(Source::host);
  });
  const bool is_autotuned = autotunes(*view.trace);
  std::vector<Budget> budgets = budgets_for(run, window, is_autotuned);
  const auto of_cases = std::ranges::stable_partition(
      budgets, [](const Budget& budget) { return budget.scope == Scope{}; });

  std::string text =
      "\n# 'perfgate calibrate' measures how tight these can be; 'perfgate list' has more "
      "metrics.\n" +
      workload_budgets_text({budgets.begin(), of_cases.begin()}, run, is_autotuned);
  if (const std::optional<double> limit = in_turn ? limit_in_turns(view, *in_turn) : std::nullopt) {
    text += fmt::format(
        "# With 'run --against REF' the sides take turns by steps, and wall_time and step_time "
        "can\n"
        "# have \"{:g}%\".\n",
        100 * *limit);
  }
  if (window.kind == Window::Kind::steps && !window.max_steps) {
    text +=
        "# Sums compare per step. If more steps are a slowdown, as in a solver, add this:\n"
        "# step_count = { max_increase = \"10%\" }\n";
  }
  text += paced_range_text(view, window);
  for (const Budget& budget : of_cases) {
    text +=
        on_gpu || metric_of(budget).available_from(Source::host) ? case_budget_text(budget) : "";
  }
  return text;
}

/// One gates only if the program reported it as a result: a rate or a JSON key, of a whole run.
std::string figure_text(const FigureOffer& offer, bool was_ended) {
  const bool gates = !was_ended && (offer.is_rate || !offer.json_key.empty());
  const char* prefix = gates ? "" : "# ";
  return fmt::format("\n# The program printed {} for this{}{}.\n", offer.value,
                     offer.is_repeated ? " last, and only the last counts" : "",
                     gates ? "" : ". To gate on it, uncomment these lines") +
         fmt::format("{0}[workload.figures.{1}]\n{0}{2} = {3}\n{0}{4}\n", prefix, offer.name,
                     offer.regex.empty() ? "json" : "regex", literal(offer.json_key + offer.regex),
                     offer.is_rate ? R"(max_decrease = "10%")" : R"(max_increase = "20%")");
}

std::string window_text(const WindowChoice& choice) {
  std::string text = "# " + printable(choice.reason) + "\n";
  if (!choice.left_out.empty()) {
    text += fmt::format("# But {}. The rest is not checked.\n", choice.left_out);
  }
  if (choice.counts_start_up) {
    return text +
           "# To leave start-up out, put an NVTX range around the work:\n"
           "# window = \"nvtx:measure\"\n";
  }
  text += fmt::format("window = {}\n", literal(to_string(choice.window)));
  if (const std::optional<int> steps = choice.window.max_steps) {
    text += fmt::format(
        "# The program goes on for long, so it is ended after these.\nmax_steps = {}\n", *steps);
  }
  return text;
}

/// Only a window that holds the program's start needs a run to warm the caches.
std::string runs_text(const TraceView& view, const WindowChoice& choice) {
  const Interval life = view.trace->usage.lifetime;
  const Nanos duration =
      choice.window.max_steps ? view.extent.hull().value().end - life.start : life.duration();
  return fmt::format(
      "# One run takes {}. A gate stops as soon as it can decide.\n"
      "runs = {{ min = 3, max = {} }}\n{}timeout = \"{}min\"\n",
      format_duration(duration), duration > 10s ? 8 : 15,
      choice.counts_start_up ? "warmup = 1\n" : "",
      std::chrono::ceil<std::chrono::minutes>(5 * life.duration()).count() + 1);
}

}  // namespace

Starter starter_for(const Trial& trial, const StepsInTurn& steps_in_turn) {
  const bool on_gpu = trial.trace.work.span.has_value();
  const WindowChoice choice = choose_window(trial.trace, trial.was_ended);
  const TraceView view = select_window(trial.trace, choice.window).value();

  std::vector<std::string> words(trial.command.size());
  std::ranges::transform(trial.command, words.begin(), literal);
  std::string text = fmt::format("[[workload]]\nname = {}\ncommand = [{}]\n",
                                 literal(name_for(trial.command)), fmt::join(words, ", "));
  if (trial.cwd != ".") {
    text += fmt::format("cwd = {}\n", literal(trial.cwd.string()));
  }
  if (!on_gpu) {
    text +=
        "# No GPU work was seen. Remove this line if there should be some.\nsource = \"host\"\n";
  }
  text += window_text(choice) + runs_text(view, choice) +
          budgets_text(view, choice.window, on_gpu,
                       steps_in_turn ? steps_in_turn(view, choice.window) : std::nullopt);
  for (const FigureOffer& offer :
       figures_printed_in(is_of_cases(trial.trace) ? "" : trial.output)) {
    text += figure_text(offer, trial.was_ended);
  }
  return {std::move(text), choice.left_out};
}

}  // namespace perfgate
