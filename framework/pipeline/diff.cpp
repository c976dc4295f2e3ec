#include "framework/pipeline/diff.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "framework/base/error.hpp"
#include "framework/importers/runs.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/model/masking.hpp"
#include "framework/origins/summary.hpp"
#include "framework/pipeline/gated.hpp"
#include "framework/sampling/joined_ranks.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/system/file_pattern.hpp"
#include "framework/trace/validity.hpp"

namespace perfgate {
namespace {

/// The first file settles `window` for all others.
Measurement read_side(const std::string& pattern, Window& window) {
  const std::vector<Path> files = matching_files("", pattern);
  if (files.empty()) {
    throw Error(pattern, "no file matches", "name a file, or a quoted glob such as 'runs/*.trace'");
  }
  Measurement measurement{{.workload = pattern, .gpu = k_unknown_gpu, .window = to_string(window)}};
  Path with_kernels;
  Path without_kernels;
  for (const RunFiles& run : group_into_runs(files)) {
    // Every file is read, since one that is damaged outranks one that is invalid.
    Trace trace = join_ranks(import_run(run));
    mask_secrets(trace, Secrets());
    try {
      const TraceView view = valid_window(trace, window);
      if (measurement.runs == 0) {
        window = settled_by(view, window);
        measurement.window = to_string(window);
      }
      add_window(measurement, view, {}, window);
      const bool has_kernels = is_recorded(*find_metric("kernel_time"), trace);
      (has_kernels ? with_kernels : without_kernels) = run.front().path;
      if (trace.captured.has(Activity::stacks) && !measurement.origins) {
        SourceTree tree(std::filesystem::current_path(), Secrets(), SourceTree::Files::unknown);
        measurement.origins = summarise_origins(view, tree);
      }
    } catch (const InvalidRun& invalid) {
      measurement.problem = measurement.problem.value_or(
          Problem{fmt::format("{}: {}", run.front().path.string(), invalid.problem().cause),
                  invalid.problem().remedy});
    }
  }
  if (!measurement.problem && !with_kernels.empty() && !without_kernels.empty()) {
    measurement.problem = {fmt::format("{} has no times of kernels, but {} has",
                                       without_kernels.string(), with_kernels.string()),
                           "let the glob match only the files that have them"};
  }
  return measurement;
}

/// Removes the figures that `other` lacks, as when two profilers made the files, and adds the names
/// of those that would have been checked to `dropped`.
void keep_common(Measurement& measurement, const Measurement& other,
                 std::set<std::string>& dropped) {
  std::erase_if(measurement[subject_of(Scope{})].figures, [&](const auto& figure) {
    const auto& [metric, series] = figure;
    if (has_samples(other, metric)) {
      return false;
    }
    if (!series.samples.empty() && metric_in(Scope::Kind::whole, metric)->default_budget) {
      dropped.insert(metric);
    }
    return true;
  });
}

/// Nsight Compute times each kernel alone, and by default at low clocks and with cold caches.
bool is_timed_in_replays(const Measurement& measurement) {
  return has_samples(measurement, "gpu__time_duration.sum");
}

}  // namespace

Report diff_files(const std::string& before, const std::string& after, Window window) {
  Measurement baseline = read_side(before, window);
  Measurement current = read_side(after, window);
  if (baseline.problem) {
    current.problem = baseline.problem;
  }
  if (!current.problem && has_imported_benchmarks(baseline) != has_imported_benchmarks(current)) {
    throw Error(has_imported_benchmarks(current) ? after : before,
                "these are benchmark results, and the other side is a trace",
                "compare two of a kind");
  }
  if (has_samples(baseline, "kernel_time") && has_samples(current, "kernel_time") &&
      is_timed_in_replays(baseline) != is_timed_in_replays(current)) {
    throw Error(is_timed_in_replays(current) ? after : before,
                "Nsight Compute timed these kernels one by one, and the other side's ran freely",
                "compare two of a kind");
  }
  if (!current.problem &&
      has_samples(baseline, "kernel_time") != has_samples(current, "kernel_time")) {
    throw Error(has_samples(current, "kernel_time") ? before : after,
                "these files have no times of kernels, and the other side's do",
                "compare two of a kind");
  }
  std::set<std::string> dropped;
  keep_common(baseline, current, dropped);
  keep_common(current, baseline, dropped);

  WorkloadReport workload = report_on({}, {&baseline, current}, {.limits = count_limits({})});
  if (workload.baseline) {
    workload.baseline->file = before;
  }
  if (!dropped.empty() && !workload.problem) {
    workload.notes.push_back(fmt::format("Only one side has {}.", fmt::join(dropped, ", ")));
  }
  return report_of({std::move(workload)});
}

}  // namespace perfgate
