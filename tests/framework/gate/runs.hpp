#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "framework/gate/judge.hpp"
#include "framework/model/run.hpp"

namespace perfgate::test {

/// Adds `series` to `run`, in its place.
inline void add(Run& run, Series series) {
  run.series.push_back(std::move(series));
  std::ranges::sort(run.series, {}, &Series::key);
}

/// Adds the same value for each of three processes.
inline void add_steady(Run& run, const Scope& scope, const std::map<std::string, double>& values) {
  for (const auto& [metric, value] : values) {
    add(run, {.metric = metric, .scope = scope, .samples = {value, value, value}});
  }
}

/// Three processes that each gave the same values.
inline Run steady(const std::map<std::string, double>& values) {
  Run run{.window = "all", .runs = 3};
  add_steady(run, {}, values);
  return run;
}

struct Launches {
  std::string name;
  double count = 0;
  double each = 0;
  /// Zero for a source that gives no shapes.
  std::uint32_t blocks = 0;
};

/// Three processes that each launched these kernels.
inline Run launching(const std::vector<Launches>& kernels) {
  double time = 0;
  double count = 0;
  std::vector<KernelSummary> summaries;
  for (const Launches& kernel : kernels) {
    time += kernel.count * kernel.each;
    count += kernel.count;
    summaries.push_back({kernel.name,
                         std::vector(3, kernel.count * kernel.each),
                         std::vector(3, kernel.count),
                         {.grid = {.x = kernel.blocks}}});
  }
  Run run = steady({{"kernel_time", time}, {"kernel_count", count}});
  run.source = "probe";
  run.kernels = summaries;
  return run;
}

/// What a gate of that one workload exits with.
inline int exit_of(const WorkloadReport& report) {
  return static_cast<int>(exit_code(report_of({report})));
}

}  // namespace perfgate::test
