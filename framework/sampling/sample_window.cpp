#include "framework/sampling/sample_window.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/base/text.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/metrics/benchmarks.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/model/shape_text.hpp"
#include "framework/sampling/activity.hpp"
#include "framework/sampling/counter_sample.hpp"
#include "framework/sampling/driver_habits.hpp"
#include "framework/sampling/loop_counts.hpp"
#include "framework/sampling/pauses.hpp"
#include "framework/sampling/ranges_apart.hpp"
#include "framework/sampling/ranks.hpp"
#include "framework/sampling/redefinitions.hpp"
#include "framework/sampling/software.hpp"
#include "framework/trace/data_loaders.hpp"
#include "framework/trace/illustrate.hpp"
#include "framework/trace/steps.hpp"
#include "framework/trace/unmatched_scopes.hpp"
#include "framework/trace/validity.hpp"

namespace perfgate {
namespace {

void sample_scope(Sample& sample, const TraceView& window, const Scope& scope) {
  const bool whole = scope.kind == Scope::Kind::whole;
  const std::optional<TraceView> narrowed = whole ? std::nullopt : select_scope(window, scope);
  const TraceView* view = narrowed ? &*narrowed : nullptr;
  view = whole ? &window : view;
  std::string why_none;
  if (scope.kind == Scope::Kind::kernel && !window.graph_runs.empty()) {
    view = nullptr;
    why_none =
        "graphs that were traced as a whole may hold more of these kernels; record with nsys's "
        "--cuda-graph-trace node";
  } else if (view == nullptr) {
    const Problem problem = unmatched_scope(window, scope);
    why_none = problem.cause + "; " + problem.remedy;
  }
  for (const Metric& metric : all_metrics()) {
    if (metric.is_counter() || !metric.applies_to(scope.kind) ||
        !is_recorded(metric, *window.trace)) {
      continue;
    }
    sample.subjects[subject_of(scope)].figures[std::string(metric.name)] =
        view != nullptr ? figure_of(metric, *view) : Figure{.missing = why_none};
  }
}

/// A benchmark that failed has a time of zero or none, which must not read as a speed-up.
void sample_benchmarks(Sample& sample, const TraceView& window) {
  using State = BenchmarkResult::State;
  const auto [results, harness_share, main_kernels] = benchmarks_in(window);
  if (harness_share) {
    sample.add({subjects::k_harness}, k_share, *harness_share);
  }
  for (const auto& [name, kernel] : main_kernels) {
    sample.subjects[{subjects::k_benchmark, valid_utf8(name)}].facts = {
        {subjects::k_kernel, valid_utf8(readable_name(window.trace->names[kernel.first]))},
        {k_shape, to_string(kernel.second)}};
  }
  for (const BenchmarkResult& result : results) {
    auto& figures = sample.subjects[{subjects::k_benchmark, valid_utf8(result.name)}].figures;
    if (result.state == State::measured && result.message.empty()) {
      for (const auto& [metric, value] : result.values) {
        figures[metric].value = value;
      }
    } else {
      const std::string_view what =
          result.state == State::skipped ? Series::k_skipped : "the benchmark failed";
      figures["real_time"].missing =
          fmt::format("{}{}{}", what, result.message.empty() ? "" : ": ", result.message);
    }
  }
}

void sample_kernels(Sample& sample, const TraceView& window) {
  for (const auto& [id, total] : window.kernel_totals()) {
    const Subject kernel{subjects::k_kernel, valid_utf8(window.trace->names[id])};
    sample.add(kernel, k_time, static_cast<double>(total.time.count()));
    sample.add(kernel, k_count, static_cast<double>(total.count));
    sample.subjects[kernel].facts[k_shape] = to_string(total.shape);
    if (total.shapes > 1) {
      sample.subjects[kernel].facts[k_all_registers] =
          total.fewest_registers == total.most_registers
              ? std::to_string(total.most_registers)
              : fmt::format("{}-{}", total.fewest_registers, total.most_registers);
    }
  }
}

void sample_loader(Sample& sample, const TraceView& window) {
  if (const std::optional<LoaderSummary> loader = summarise_loader(window)) {
    Sample::Entry& entry = sample.subjects[{subjects::k_loader}];
    entry.facts = loader->settings;
    entry.facts["site"] = loader->site;
    entry.figures[k_ordinal].value = loader->ordinal;
    if (loader->workers_busy) {
      entry.figures["workers_busy"].value = loader->workers_busy;
    }
  }
}

}  // namespace

Figure figure_of(const Metric& metric, const TraceView& view) {
  if (const BlindSpot* spot = blind_spot_of(metric, *view.trace)) {
    return {.missing = spot->cause};
  }
  return {.value = value_in(metric, view),
          .missing = metric.lacking.empty() ? "the trace lacks what it takes to measure this"
                                            : std::string(metric.lacking),
          .remark = std::string(metric.caveat != nullptr ? metric.caveat(*view.trace) : "")};
}

Sample sample_metrics(const TraceView& window, std::span<const Scope> scopes) {
  std::set<Scope> distinct(scopes.begin(), scopes.end());
  distinct.insert(Scope{});
  Sample sample;
  for (const Scope& scope : distinct) {
    if (scope.kind != Scope::Kind::benchmark && scope.kind != Scope::Kind::figure) {
      sample_scope(sample, window, scope);
      sample_counters(sample, window, scope);
    }
  }
  return sample;
}

Sample sample_window(const TraceView& window, std::span<const Scope> scopes) {
  Sample sample;
  // Before the metrics, which its pass over the gaps serves too.
  for (const auto add_to :
       {sample_activity, sample_benchmarks, sample_kernels, sample_loader, sample_loop_counts,
        sample_pauses, sample_software, sample_driver_habits}) {
    add_to(sample, window);
  }
  sample.subjects.merge(sample_metrics(window, scopes).subjects);
  sample_ranks(sample, window);
  return sample;
}

void note_provenance(Provenance& provenance, const TraceView& window, const Window& spec,
                     bool is_first) {
  const Trace& trace = *window.trace;
  if (is_first) {
    provenance.gpu = gpu_slug(trace);
    provenance.environment = trace.environment;
    provenance.command = trace.command;
    provenance.step_marker = window.steps().marker;
    provenance.warm_up_steps =
        spec.kind == Window::Kind::steps ? static_cast<int>(warm_up_steps(window)) : 0;
    if (provenance.environment.machine.empty() && !trace.devices.empty()) {
      provenance.environment.machine = machine_fingerprint(trace.devices.front().uuid);
    }
  }
  require_same_gpu(provenance.gpu, trace);
  provenance.redefined.merge(redefined_in(window));
  // Earlier definitions left out only what they were told to.
  if (provenance.warm_up_steps > spec.skip_steps) {
    provenance.redefined.insert({"step_count", "step_time"});
  }
}

void add_window(Measurement& measurement, const TraceView& window, std::span<const Scope> scopes,
                const Window& spec) {
  note_provenance(measurement, window, spec, measurement.runs == 0);
  Sample sample = sample_window(window, scopes);
  sample_apart(sample, ranges_apart(window, {}));
  measurement.add(sample);
  measurement.illustration.step_times = step_times_in(window);
}

}  // namespace perfgate
