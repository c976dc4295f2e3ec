#include "framework/runner/turns/first_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "framework/base/text.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/runner/turns/cue_times.hpp"
#include "framework/trace/data_loaders.hpp"
#include "framework/trace/steps.hpp"
#include "framework/trace/test_cases.hpp"

namespace perfgate {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

/// A shorter start-up is not worth the risk of runs that get in each other's way.
constexpr Nanos k_long_start_up = 1s;
/// What a pause may add to a figure or take from it, as a share.
constexpr double k_most_distortion = 0.02;
/// Each turn meets the machine at a new speed, so more turns leave less noise. But a turn's first
/// step is slower, and a change of sides takes a millisecond.
constexpr double k_fewest_steps_in_turn = 3;
constexpr Nanos k_shortest_turn = 6ms;
constexpr std::size_t k_fewest_turns = 4;
/// What the driver takes for a process, beside what that allocates.
constexpr double k_context_bytes = 1e9;

bool has_budget(const Workload& workload, auto test) {
  return std::ranges::any_of(workload.budgets, test);
}

/// Empty if other runs can be alive beside it.
std::string why_only_alone(const TraceView& window, const Workload& workload) {
  if (has_budget(workload,
                 [](const Budget& one) { return one.scope.kind == Scope::Kind::figure; })) {
    return "the figures that it prints would count the pauses";
  }
  std::set<ProcessId> working;
  for (const Span& call : window.trace->calls) {
    working.insert(call.process);
  }
  return working.size() > 1 || window.steps().times.size() > 1
             ? "it has several processes at work, which may wait for each other"
             : "";
}

/// An autotuner that shared the GPU would pick other kernels.
bool times_kernels_before(const Trace& trace, Nanos time) {
  const auto does = [&](const Span& span) {
    return span.time.start < time &&
           (span.kind == SpanKind::autotune || trace.names[span.name] == "cuEventSynchronize");
  };
  return std::ranges::any_of(trace.calls, does) || std::ranges::any_of(trace.spans, does);
}

/// At the window's start, or before the warm-up steps that lead to it.
std::optional<Hold> hold_at_window(const TraceView& window, const Window& spec,
                                   const Backlog& backlog) {
  const Trace& trace = *window.trace;
  const Interval open = window.open_time().hull().value_or(Interval{});
  Hold hold;
  Nanos opens = open.start;
  if (spec.kind == Window::Kind::nvtx) {
    hold.cue = {wire::Cue::Kind::range, spec.pattern};
  } else if (spec.kind == Window::Kind::steps && !spec.marker->is_in_launches()) {
    hold.cue = cue_for(*spec.marker);
    const Interval& first = window.steps().times.begin()->second.front();
    opens = spec.skip_steps > 0 ? first.end : first.start;
  }
  if (!hold.cue.is_set() || times_kernels_before(trace, opens) ||
      backlog.at(open.start) > k_most_distortion * open.duration()) {
    return std::nullopt;
  }
  const CueTimes times(trace, hold.cue);
  hold.opens = times.count_until(opens);
  hold.closes = spec.max_steps ? std::nullopt : std::optional(times.count_until(open.end));
  hold.events = times.count_until(Nanos::max());
  hold.start_up = opens - trace.usage.lifetime.start;
  if (hold.closes) {
    hold.leaving = trace.usage.lifetime.end - window.extent.hull().value_or(Interval{}).end;
  }
  return hold;
}

/// None if a host time may count what comes before, since the runs do that side by side.
std::optional<Hold> hold_at_cuda(const TraceView& window, const Window& spec,
                                 const Workload& workload) {
  const Trace& trace = *window.trace;
  if (trace.calls.empty()) {
    return std::nullopt;
  }
  const Nanos first_call = trace.calls.front().time.start;
  // The whole run's times start with its GPU work, but a range or a benchmark may start sooner.
  const auto times_a_range = [](const Budget& one) {
    return one.scope.kind == Scope::Kind::range && metric_of(one).noise == Noise::host;
  };
  const auto is_sooner = [&](const Interval& time) { return time.start < first_call; };
  if (is_sooner(window.extent.hull().value_or(Interval{})) ||
      (spec.kind == Window::Kind::all && has_budget(workload, times_a_range)) ||
      std::ranges::any_of(benchmark_cases(trace), is_sooner, &BenchmarkCase::time)) {
    return std::nullopt;
  }
  return Hold{.cue = {wire::Cue::Kind::cuda},
              .opens = 1,
              .start_up = first_call - trace.usage.lifetime.start};
}

void find_holds(FirstRun& first, const TraceView& window, const Window& spec,
                const Workload& workload, const Backlog& backlog) {
  const auto if_it_pays = [](const std::optional<Hold>& hold) {
    return hold && hold->start_up >= k_long_start_up ? hold : std::nullopt;
  };
  first.hold_before_cuda = if_it_pays(hold_at_cuda(window, spec, workload));
  const std::optional<Hold> later = if_it_pays(hold_at_window(window, spec, backlog));
  first.hold = later ? later : first.hold_before_cuda;
}

/// Gives `first` its steps, or the reason why they cannot take turns.
void find_live_steps(FirstRun& first, const TraceView& window, const Workload& workload,
                     const Backlog& backlog) {
  const StepsByProcess within = steps_within(window);
  if (most_steps(within) == 0) {
    first.why_no_turns = "its window has no steps; an NVTX range around each would show them";
    return;
  }
  const std::vector<Interval>& steps = within.begin()->second;
  Seconds step{};
  Seconds left_on_gpu{};
  for (const Interval& one : steps) {
    step += Seconds(one.duration()) / steps.size();
    left_on_gpu += Seconds(backlog.at(one.end)) / steps.size();
  }
  LiveSteps live{.cue = cue_for(*window.steps().marker)};
  // A turn ends by waiting for what is left on the GPU.
  live.in_turn = static_cast<std::size_t>(std::ceil(std::max(
      {k_fewest_steps_in_turn, k_shortest_turn / step, left_on_gpu / step / k_most_distortion})));
  const CueTimes times(*window.trace, live.cue);
  for (const Interval& one : steps) {
    live.bounds.push_back(times.count_until(one.start));
  }
  live.bounds.push_back(times.count_until(steps.back().end));
  // Start-up need not launch as much in every run, and no turn may reach beyond the loop.
  if (live.cue.kind != wire::Cue::Kind::range) {
    live.bounds.resize(live.bounds.size() - std::min(live.in_turn, steps.size()));
  }

  const std::optional<LoaderSummary> loader = summarise_loader(window);
  if (has_budget(workload, [](const Budget& one) {
        return metric_of(one).needs.has(Activity::device_samples);
      })) {
    first.why_no_turns = "the GPU's sensors cannot tell one side's turn from the other's";
  } else if (left_on_gpu >= step) {
    first.why_no_turns = "its host runs ahead of the GPU, which sets the pace";
  } else if (loader && loader->workers_busy &&
             value_in(first.figures, "data_wait_time").value_or(0) >
                 k_most_distortion * value_in(first.figures, "wall_time").value_or(0)) {
    first.why_no_turns =
        "it waits for its DataLoader's workers, whose reads would go on in a pause";
  } else if (live.turns() < k_fewest_turns) {
    first.why_no_turns = fmt::format("its window has {}, too few for turns of {}",
                                     counted(steps.size(), "step"), live.in_turn);
  } else {
    first.steps = std::move(live);
  }
}

}  // namespace

std::optional<double> value_in(const Sample::Entry& entry, const char* metric) {
  const auto found = entry.figures.find(metric);
  return found != entry.figures.end() ? found->second.value : std::nullopt;
}

FirstRun learn_from(const TraceView& window, const Window& spec, const Workload& workload,
                    const Sample& sample) {
  const Trace& trace = *window.trace;
  std::set<ProcessId> processes;
  for (const Span& span : trace.spans) {
    processes.insert(span.process);
  }
  FirstRun first{.why_no_turns = why_only_alone(window, workload),
                 .lifetime = trace.usage.lifetime.duration(),
                 .has_cases = is_of_cases(trace),
                 .host_memory = static_cast<double>(trace.usage.peak_rss *
                                                    std::max<std::size_t>(processes.size(), 1)),
                 .gpus = trace.devices,
                 .figures = sample.subjects.at(subject_of(Scope{}))};
  first.gpu_memory =
      k_context_bytes +
      find_metric("peak_gpu_memory")->measure(select_times(trace, std::nullopt)).value_or(0);
  if (first.why_no_turns.empty()) {
    const Backlog backlog(trace);
    if (!has_budget(workload, [](const Budget& one) { return one.metric == "cpu_time"; })) {
      find_holds(first, window, spec, workload, backlog);
    }
    find_live_steps(first, window, workload, backlog);
  }
  return first;
}

}  // namespace perfgate
