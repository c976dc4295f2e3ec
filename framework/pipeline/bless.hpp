#pragma once

#include <string>
#include <vector>

#include "framework/baseline/store.hpp"
#include "framework/model/report.hpp"
#include "framework/pipeline/collector.hpp"
#include "framework/pipeline/folder_wait.hpp"
#include "framework/pipeline/selection.hpp"

namespace perfgate {

/// `measurement` as it is stored, with a problem if it lacks a figure that one of the workload's
/// budgets gates on. It then has a report to give, but must not become a baseline.
Measurement vetted_for_blessing(Measurement measurement, const Workload& workload);

/// Measures each workload `runs.max` times, which makes later gates short, and keeps the
/// measurements in `out`.
std::vector<Measurement> measure_for_blessing(const std::vector<Workload>& workloads,
                                              const Path& out, const Progress& progress);

/// The selected measurements that an earlier invocation left in `from`, or without that, in `out`.
std::vector<Measurement> earlier_measurements(const Path& out, const Path& from,
                                              const Selection& selection);

/// Whether runs were taken for this blessing, or by an earlier invocation.
enum class Measured { now, earlier };

/// Stores each run that has no problem as its workload's baseline, after any other `bless` has
/// stored all of its own. An earlier run does not replace a baseline that was measured after it.
std::vector<Blessing> bless(std::vector<Measurement> measurements, Measured measured,
                            const BaselineStore& store, const std::string& reason,
                            const OnWait& on_wait);

}  // namespace perfgate
