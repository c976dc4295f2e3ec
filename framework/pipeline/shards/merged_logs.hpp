#pragma once

#include <vector>

#include "framework/model/measurement.hpp"
#include "framework/model/report.hpp"

namespace perfgate {

/// What `merge` reads from one output folder.
struct GatePart {
  Path folder;
  Report report;
  std::vector<Measurement> measurements;
};

/// Copies the logs of the workloads in `parts` to `out`, in place of their earlier ones. Those of a
/// workload that ran on several GPU models get a folder for each, at which its problems then point.
/// Links in a part are never followed. Throws an Error if a log cannot be copied.
void merge_logs(std::vector<GatePart>& parts, const Path& out);

}  // namespace perfgate
