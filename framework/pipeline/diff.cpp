#include "framework/pipeline/diff.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "framework/base/error.hpp"
#include "framework/diagnosis/diagnose.hpp"
#include "framework/gate/judge.hpp"
#include "framework/importers/import.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/model/masking.hpp"
#include "framework/sampling/sample.hpp"
#include "framework/system/file_pattern.hpp"
#include "framework/trace/validity.hpp"

namespace perfgate {
namespace {

Run read_side(const std::string& pattern, const Window& window) {
  const std::vector<Path> files = matching_files("", pattern);
  if (files.empty()) {
    throw Error(pattern, "no file matches", "name a file, or a quoted glob such as 'runs/*.trace'");
  }
  Run run{.workload = pattern, .gpu = k_unknown_gpu, .window = to_string(window)};
  for (const Path& file : files) {
    // Every file is read, since one that is damaged outranks one that is invalid.
    Trace trace = import_file(file);
    mask_secrets(trace, Secrets());
    try {
      add_window(run, valid_window(trace, window), {});
    } catch (const InvalidRun& invalid) {
      run.problem = run.problem.value_or(Problem{
          fmt::format("{}: {}", file.string(), invalid.problem().cause), invalid.problem().remedy});
    }
  }
  return run;
}

bool has_benchmarks(const Run& run) {
  return !benchmark_series(run).empty();
}

/// Removes the figures that `other` lacks, as when two profilers made the files, and adds the names
/// of those that would have been checked to `dropped`.
void keep_common(Run& run, const Run& other, std::set<std::string>& dropped) {
  std::erase_if(run.series, [&](const Series& series) {
    if (series.scope != Scope{} || has_samples(other, series.metric)) {
      return false;
    }
    if (!series.samples.empty() && metric_in(series.scope.kind, series.metric)->default_budget) {
      dropped.insert(series.metric);
    }
    return true;
  });
}

}  // namespace

Report diff_files(const std::string& before, const std::string& after, const Window& window) {
  Run baseline = read_side(before, window);
  Run current = read_side(after, window);
  if (baseline.problem) {
    current.problem = baseline.problem;
  }
  if (!current.problem && has_benchmarks(baseline) != has_benchmarks(current)) {
    throw Error(has_benchmarks(current) ? after : before,
                "these are benchmark results, and the other side is a trace",
                "compare two of a kind");
  }
  std::set<std::string> dropped;
  keep_common(baseline, current, dropped);
  keep_common(current, baseline, dropped);

  WorkloadReport workload = judge({}, &baseline, current, {.limits = count_limits({})});
  diagnose(workload, &baseline, current);
  if (workload.baseline) {
    workload.baseline->file = before;
  }
  if (!dropped.empty() && !workload.problem) {
    workload.notes.push_back(fmt::format("Only one side has {}.", fmt::join(dropped, ", ")));
  }
  return report_of({std::move(workload)});
}

}  // namespace perfgate
