#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "framework/model/results.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

struct Benchmarks {
  /// Those that were imported, or the cases that a Python harness timed within the window. A case
  /// has `real_time`, and as far as the trace allows `k_per_call_metrics`. These are means over the
  /// middle half of its rounds by kernel time, so neither outliers nor the timer's ticks show.
  std::vector<BenchmarkResult> results;
  /// If there are such cases, the share of the window's kernel time that their harness launched;
  /// 1 if there is none.
  std::optional<double> harness_share;
  /// By the name of such a case, the kernel that takes most of its time, if it has any.
  std::map<std::string, std::pair<NameId, LaunchShape>> main_kernels;
};

Benchmarks benchmarks_in(const TraceView& window);

}  // namespace perfgate
