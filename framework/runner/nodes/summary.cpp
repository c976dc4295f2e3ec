#include "framework/runner/nodes/summary.hpp"

#include "framework/formats/illustration_json.hpp"
#include "framework/runner/process/python_hook.hpp"
#include "framework/sampling/ranges_apart.hpp"
#include "framework/sampling/rank_summary.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/sampling/sampler.hpp"
#include "framework/trace/occurrences.hpp"
#include "framework/trace/validity.hpp"

namespace perfgate {
namespace {

/// Percentiles of more repetitions than this are off by a thousandth of them at most.
constexpr std::size_t k_most_lengths = 1000;

Lengths bounded(const std::vector<Nanos>& lengths) {
  return {lengths.size(), resampled(lengths, std::min(lengths.size(), k_most_lengths))};
}

/// The percentiles of a whole do not follow from those of its parts.
void keep_lengths(Part& part, const TraceView& window, const std::vector<Budget>& budgets) {
  part.steps = bounded(step_lengths(window));
  part.occurrences[subject_of(Scope{})] = bounded(occurrence_lengths(window));
  for (const Budget& budget : budgets) {
    const Subject subject = subject_of(budget.scope);
    if (budget.scope.kind == Scope::Kind::range && !part.occurrences.contains(subject)) {
      const std::optional<TraceView> range = select_scope(window, budget.scope);
      part.occurrences[subject] = range ? bounded(occurrence_lengths(*range)) : Lengths{};
    }
  }
  for (const RangeApart& range : ranges_apart(window, budgets)) {
    if (std::ranges::any_of(range.metrics,
                            [](auto name) { return !find_metric(name)->tail_of.empty(); })) {
      part.occurrences[subject_of(range.scope)] = bounded(occurrence_lengths(range.view));
    }
  }
}

/// Those that hold whatever the window.
void sample_processes(Sample& sample, const Trace& trace) {
  const TraceView all = select_times(trace, std::nullopt);
  for (const Metric& metric : all_metrics()) {
    if (metric.needs.has(Activity::process)) {
      sample.subjects[subject_of(Scope{})].figures[std::string(metric.name)] =
          figure_of(metric, all);
    }
  }
}

/// What the sampler is to hold this part to, which may have one of a job's models, or none.
std::string expected_gpu(const Order& order, const Trace& trace) {
  const std::string own = gpu_slug(trace);
  return trace.devices.empty() || order.gpu.find(own) != std::string::npos ? own : order.gpu;
}

std::set<std::string> gpus_at_work(const Trace& trace) {
  const std::set<DeviceId> worked = trace.work.devices();
  std::set<std::string> uuids;
  for (const Device& device : trace.devices) {
    if (worked.empty() || worked.contains(device.id)) {
      uuids.insert(device.uuid);
    }
  }
  return uuids;
}

}  // namespace

std::vector<Nanos> resampled(const std::vector<Nanos>& lengths, std::size_t count) {
  std::vector<Nanos> chosen(count);
  for (std::size_t i = 0; i < count; ++i) {
    chosen[i] = lengths[((i + 1) * lengths.size() - 1) / count];
  }
  return chosen;
}

Part summarise_part(const Order& order, const Trace& trace) {
  if (!trace.losses.empty()) {
    throw InvalidRun(trace.losses.front());
  }
  Part part{.run = order.run,
            .gpus = gpus_at_work(trace),
            .used_cuda = !trace.environment.cuda.empty(),
            .ran_python = ran_hook(trace)};
  Sampler sampler(order.workload, {.gpu = expected_gpu(order, trace)});
  std::optional<TraceView> window;
  try {
    window = sampler.window_of(order.kind, trace);
  } catch (const InvalidRun& empty) {
    part.why_uncovered = empty.problem();
    if (order.kind != RunKind::origins) {
      sample_processes(part.sample, trace);
    }
    return part;
  }
  part.sample = sampler.sample(order.kind, *window);
  part.illustration = json_of(std::exchange(part.sample.illustration, {})).dump();
  part.window = sampler.window();
  part.cover = part.window.kind == order.workload.window.kind ? Part::Cover::window
                                                              : Part::Cover::run_without_steps;
  part.provenance = sampler.provenance();
  for (const BlindSpot& spot : trace.blind_spots) {
    part.blind_spots.insert(spot.cause);
  }
  if (order.kind == RunKind::traced) {
    part.ranks = summarise_ranks(*window);
  }
  if (order.kind != RunKind::origins) {
    keep_lengths(part, *window, order.workload.budgets);
  }
  return part;
}

}  // namespace perfgate
