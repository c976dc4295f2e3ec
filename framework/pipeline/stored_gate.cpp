#include "framework/pipeline/stored_gate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "framework/diagnosis/bottleneck.hpp"
#include "framework/pipeline/baseline_age.hpp"
#include "framework/pipeline/explained_kernels.hpp"
#include "framework/pipeline/history/against_main.hpp"
#include "framework/pipeline/measuring_loop.hpp"
#include "framework/pipeline/pace.hpp"
#include "framework/pipeline/paired/settlement.hpp"

namespace perfgate {
namespace {

const BaselineStore& store_for(const Provenance& measurement,
                               std::span<const BaselineStore> stores) {
  const auto found = std::ranges::find_if(
      stores, [&](const BaselineStore& store) { return store.has(measurement); });
  return found != stores.end() ? *found : stores.back();
}

std::optional<StepMarker> step_marker_for(const Provenance& measurement,
                                          std::span<const BaselineStore> stores) {
  for (const BaselineStore& store : stores) {
    if (std::optional<StepMarker> marker = store.step_marker(measurement)) {
      return marker;
    }
  }
  return std::nullopt;
}

std::string missing_baseline_note(const BaselineStore& store, const Provenance& measurement) {
  const std::vector<std::string> others = store.other_gpus(measurement);
  return fmt::format("There is no baseline at {}{}. 'perfgate bless' stores this run as one.",
                     store.file_for(measurement).string(),
                     others.empty() ? ""
                                    : fmt::format(", and those of other GPUs ({}) are never used",
                                                  fmt::join(others, ", ")));
}

/// The slower kernels, and where the run may well be blessed, those that a baseline stores.
std::vector<std::string> kernels_to_explain(const std::vector<Pair>& slower,
                                            const Measurement& measurement, bool for_baseline) {
  std::vector<std::string> names = names_on(&Pair::current, slower);
  if (for_baseline || !slower.empty()) {
    for (std::string& name : heaviest_kernels(measurement)) {
      if (std::ranges::count(names, name) == 0) {
        names.push_back(std::move(name));
      }
    }
  }
  return names;
}

}  // namespace

Gated gate_against_store(const Workload& workload, std::span<const BaselineStore> stores,
                         const GateContext& context) {
  Collector collector(workload, context.out, context.progress);
  const Measurement& current = collector.so_far();
  // A change may well make another loop look like the steps, as a sync in each layer does.
  collector.follow(step_marker_for(current, stores));
  // Which baseline applies is known once the first run has named its GPU.
  collector.take(RunKind::traced);
  const BaselineStore& store = store_for(current, stores);
  std::optional<Measurement> stored;
  std::optional<Problem> fault_of_baseline;
  try {
    stored = collector.failed() ? std::nullopt : store.load(current);
  } catch (const Error& error) {
    // The run goes on, so that blessing it can replace the file.
    fault_of_baseline = problem_from(error);
  }
  const Policy policy = context.policy(collector.limits());
  AgainstMain main(context, collector, stores, stored ? &*stored : nullptr);
  const Measurement* baseline = main.choose(policy);
  const bool is_full = context.stop == Stop::at_max;
  // A full run may become a baseline, so it takes light runs even if the old one has none.
  Reference reference{is_full ? &current : baseline};
  Settlement settlement(workload, baseline, current, policy);
  reference.defers_host_times = settlement.is_possible();
  measure(collector, reference, policy, context.stop, context.later_workloads);
  if (!is_full) {
    settlement.reconsider({baseline, current}, policy);
  }
  std::optional<Gated> settled = settlement.settle({baseline, current}, policy, context);
  if (!settled && std::exchange(reference.defers_host_times, false)) {
    measure(collector, reference, policy, context.stop, context.later_workloads);
  }
  if (!settled) {
    settled = main.settle(policy);
  }
  if (settled) {
    main.annotate(settled->report, policy);
    return *std::move(settled);
  }

  const Diff diff(baseline, current);
  const std::vector<Pair> slower = slower_kernels(workload, diff, policy);
  const bool baseline_lacks_counters =
      !slower.empty() && !diagnosis::can_explain(*slower.front().baseline);
  if (workload.explain) {
    collector.explain(kernels_to_explain(slower, current, is_full || !stored));
  }

  // A full run is for blessing, and a baseline needs its origins.
  if (is_full || main.wants_origins() || needs_origins(workload.budgets, diff, policy)) {
    if (!can_spare(collector.last_run_time(), context.later_workloads)) {
      collector.forgo_origin_run();
    }
    collector.locate(baseline);
  }
  // Not `diff`, which may hold a copy from before these last runs.
  WorkloadReport report =
      report_on(workload.budgets, {baseline, current}, policy, fault_of_baseline);
  if (baseline_lacks_counters) {
    report.notes.emplace_back(
        "The baseline has no counters for the slower kernel. 'perfgate bless' with the suite "
        "stores those of the heaviest kernels, and --against REF reads both sides.");
  }
  settlement.annotate(report);
  if (report.baseline) {
    report.baseline->file = store.file_for(current).string();
  } else if (std::ranges::count(report.checks, Verdict::no_baseline, &Check::verdict) > 0) {
    report.notes.push_back(missing_baseline_note(store, current));
  }
  main.annotate(report, policy);
  if (baseline != nullptr) {
    note_staleness(report, *baseline, current, workload.folder);
  }
  return {current, std::move(report)};
}

}  // namespace perfgate
