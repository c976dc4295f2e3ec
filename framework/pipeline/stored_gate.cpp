#include "framework/pipeline/stored_gate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "framework/diagnosis/bottleneck.hpp"
#include "framework/diagnosis/diagnose.hpp"
#include "framework/gate/judge.hpp"
#include "framework/pipeline/counter_requests.hpp"

namespace perfgate {
namespace {

struct Loaded {
  std::optional<Run> run;
  std::optional<Problem> problem;

  const Run* or_null() const { return run ? &*run : nullptr; }
};

const BaselineStore& store_for(const Run& run, std::span<const BaselineStore> stores) {
  const auto found =
      std::ranges::find_if(stores, [&](const BaselineStore& store) { return store.has(run); });
  return found != stores.end() ? *found : stores.back();
}

Loaded load_baseline(const BaselineStore& store, const Run& run) {
  try {
    return {store.load(run)};
  } catch (const Error& error) {
    // The fault is not this run's: it goes on, so that blessing it can replace the file.
    return {.problem = problem_from(error)};
  }
}

std::string missing_baseline_note(const BaselineStore& store, const Run& run) {
  const std::vector<std::string> others = store.other_gpus(run);
  return fmt::format("There is no baseline at {}{}. 'perfgate bless' stores this run as one.",
                     store.file_for(run).string(),
                     others.empty() ? ""
                                    : fmt::format(", and those of other GPUs ({}) are never used",
                                                  fmt::join(others, ", ")));
}

/// The slower kernels, and where the run may well be blessed, those that a baseline stores.
std::vector<std::string> kernels_to_explain(const std::vector<KernelPair>& slower, const Run& run,
                                            bool for_baseline) {
  std::vector<std::string> names = names_on(&KernelPair::current, slower);
  if (for_baseline || !slower.empty()) {
    for (std::string& name : heaviest_kernels(run)) {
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
  Measurement measurement(workload, context.out, context.progress);
  // Which baseline applies is known once the first run has named its GPU.
  measurement.take(RunKind::traced);
  const BaselineStore& store = store_for(measurement.so_far(), stores);
  const Loaded baseline =
      measurement.failed() ? Loaded{} : load_baseline(store, measurement.so_far());

  Policy policy = context.policy(measurement.limits());
  const bool is_full = context.stop == Stop::at_max;
  while (!measurement.failed()) {
    const Run& run = measurement.so_far();
    // A full run may become a baseline, so it takes light runs even if the old one has none.
    const Run* guide = is_full ? &run : baseline.or_null();
    const auto kind = next_run(run, check_budgets(workload.budgets, guide, run, policy),
                               measurement.limits(), context.stop);
    if (!kind) {
      break;
    }
    measurement.take(*kind);
  }

  policy.last_look = true;
  const Run& timed = measurement.so_far();
  const std::vector<KernelPair> slower =
      baseline.run && workload.explain && !measurement.failed()
          ? slower_kernels(check_budgets(workload.budgets, baseline.or_null(), timed, policy),
                           *baseline.run, timed)
          : std::vector<KernelPair>();
  const bool baseline_lacks_counters =
      !slower.empty() && !diagnosis::can_explain(*slower.front().baseline);
  measurement.explain(kernels_to_explain(slower, timed, is_full || !baseline.run));

  Run run = measurement.finish();
  Run judged = run;
  judged.problem = baseline.problem ? baseline.problem : run.problem;
  WorkloadReport report = judge(workload.budgets, baseline.or_null(), judged, policy);
  diagnose(report, baseline.or_null(), judged);
  if (baseline_lacks_counters) {
    report.notes.emplace_back(
        "The baseline has no counters for the slower kernel. 'perfgate bless' with the suite "
        "stores "
        "those of the heaviest kernels, and --against REF reads both sides.");
  }
  if (report.baseline) {
    report.baseline->file = store.file_for(run).string();
  } else if (std::ranges::count(report.checks, Verdict::no_baseline, &Check::verdict) > 0) {
    report.notes.push_back(missing_baseline_note(store, run));
  }
  return {std::move(run), std::move(report)};
}

}  // namespace perfgate
