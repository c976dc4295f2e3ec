#include "framework/pipeline/gate_run.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include "framework/gate/calibration.hpp"
#include "framework/gate/judge.hpp"
#include "framework/pipeline/base_terms.hpp"
#include "framework/pipeline/bless.hpp"
#include "framework/pipeline/changed_files.hpp"
#include "framework/pipeline/history/main_branch.hpp"
#include "framework/pipeline/noise_in_turns.hpp"
#include "framework/pipeline/output_folder.hpp"
#include "framework/pipeline/paired/paired_gate.hpp"
#include "framework/pipeline/stored_gate.hpp"
#include "framework/runner/process/interrupt.hpp"

namespace perfgate {
namespace {

int limits_in(const std::vector<Workload>& workloads) {
  int limits = 0;
  for (const Workload& workload : workloads) {
    limits += count_limits(workload.budgets);
  }
  return limits;
}

bool has_gating_budget(const Workload& workload) {
  return workload.budgets.empty() || std::ranges::any_of(workload.budgets, &Budget::gate);
}

void keep_own(std::vector<Workload>& workloads, const Shard& shard) {
  const std::vector<std::string> own = shard.own_titles();
  std::erase_if(workloads, [&](const Workload& workload) {
    return !std::ranges::binary_search(own, Title{workload.suite, workload.name}.text());
  });
}

/// What the paths of some workloads come to.
struct Skipping {
  std::vector<SkippedWorkload> skipped;
  /// For those that run only because there was no telling.
  std::map<Title, std::string> notes;
};

Skipping drop_untouched(std::vector<Workload>& workloads, const std::string& since,
                        const BaselineStore& store) {
  Skipping skipping;
  if (since.empty() || workloads.empty()) {
    return skipping;
  }
  ChangedFiles changes(since, workloads.front().folder, store);
  std::vector<Workload> touched;
  for (Workload& workload : workloads) {
    const std::optional<ReasonToRun> reason = changes.reason_to_run(workload);
    if (!reason) {
      skipping.skipped.push_back(
          {workload.suite, workload.name, since, has_gating_budget(workload)});
      continue;
    }
    if (reason->is_doubt) {
      skipping.notes[{workload.suite, workload.name}] =
          "It could not be skipped, since " + reason->text + ".";
    }
    touched.push_back(std::move(workload));
  }
  workloads = std::move(touched);
  return skipping;
}

std::string terms_in_words(const std::optional<BaseTree>& base,
                           const std::optional<BaseTerms>& terms) {
  return (terms ? terms->identity() : "its own terms") +
         (base ? ", paired with " + base->identity() : "");
}

}  // namespace

GateResult run_gate(std::vector<Workload> workloads, const BaselineStore& store,
                    const GateOptions& options, const Progress& progress) {
  const DeadlineScope deadline(options.max_time
                                   ? Deadline(std::chrono::steady_clock::now() + *options.max_time)
                                   : std::nullopt);
  const OutputFolder out(options.out,
                         [&](std::string_view step) { progress(workloads.at(0), step); });
  std::optional<BaseTree> base;
  if (!options.against.empty()) {
    base.emplace("--against", options.against, workloads);
  }
  std::optional<BaseTerms> terms;
  if (!options.baselines_from.empty()) {
    terms.emplace(options.baselines_from, options.accept_changes, workloads, store);
    std::ranges::transform(workloads, workloads.begin(),
                           [&](const Workload& own) { return terms->binding(own); });
  }
  // The shards of a gate share one error rate.
  GateContext context{options.out, progress, options.stop, limits_in(workloads)};
  std::optional<MainBranch> main;
  if (!options.history.history.empty() && !base) {
    context.main = &main.emplace(options.history, options.baselines_from, workloads.at(0).folder);
    // The branch's own run is held against both its level and the baseline.
    context.limits *= main->own_commit() ? 2 : 1;
  }
  const Path folder = workloads.at(0).folder;
  const std::ptrdiff_t all_gating = std::ranges::count_if(workloads, has_gating_budget);
  if (options.shard) {
    keep_own(workloads, *options.shard);
  }
  const bool others_gate = all_gating > std::ranges::count_if(workloads, has_gating_budget);
  // After the dealing, so that shards fit together even if one of them cannot compare.
  Skipping skipping = drop_untouched(workloads, options.changed_since, store);

  std::vector<WorkloadReport> results;
  std::vector<Measurement> measurements;
  for (const Workload& workload : workloads) {
    const auto began = std::chrono::steady_clock::now();
    context.later_workloads = static_cast<int>(workloads.size() - results.size()) - 1;
    const auto stores = terms ? terms->stores_for(workload) : std::vector{store};
    Gated gated =
        base ? gate_against_base(workload, *base, {stores, options.accept_changes}, context)
             : gate_against_store(workload, stores, context);
    gated.report.elapsed = std::chrono::steady_clock::now() - began;
    gated.report.suite_file = workload.place.file;
    if (terms) {
      terms->annotate(gated.report, gated.measurement);
    }
    if (auto note = skipping.notes.extract({workload.suite, workload.name})) {
      gated.report.notes.push_back(std::move(note.mapped()));
    }
    results.push_back(std::move(gated.report));
    measurements.push_back(vetted_for_blessing(std::move(gated.measurement), workload));
  }
  Report report = report_of(std::move(results));
  report.skipped = std::move(skipping.skipped);
  report.strict = options.strict;
  report.baselines_from = options.accept_changes ? "" : options.baselines_from;
  if (options.shard) {
    Shard shard = *options.shard;
    shard.terms = terms_in_words(base, terms);
    out.write_shard(shard);
  }
  if (!measurements.empty()) {
    report.revision = measurements.front().revision;
    out.write_measurements(measurements);
    out.write_reports(report);
  } else if (!report.skipped.empty()) {
    report.revision = git_revision(folder);
    out.write_reports(report);
  }
  const bool gated_elsewhere = gating_checks(report) == 0 && others_gate;
  return {std::move(report), gated_elsewhere};
}

std::vector<Calibration> calibrate_gate(const std::vector<Workload>& workloads, const Path& out,
                                        const Progress& progress) {
  const GateContext context{.limits = limits_in(workloads)};
  const std::vector<Measurement> measurements = measure_for_blessing(workloads, out, progress);
  std::vector<Calibration> calibrations;
  calibrations.reserve(measurements.size());
  for (std::size_t i = 0; i < measurements.size(); ++i) {
    Policy policy = context.policy(workloads[i].runs);
    policy.last_look = false;
    calibrations.push_back(
        calibrate(workloads[i], measurements[i], policy,
                  checks_in_turns(workloads[i], measurements[i], out, progress)));
  }
  return calibrations;
}

}  // namespace perfgate
