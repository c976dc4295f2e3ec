#pragma once

#include <string_view>

#include "reporters/stats/stats.hpp"
#include "reporters/stats/table.hpp"
#include "reporters/stats/view.hpp"

/// The reports. A new one is a function here and an entry in `all_stats_reports`.
namespace perfgate::tables {

StatsReport metrics_report();
StatsReport devices_report();
StatsReport ranks_report();
StatsReport kernels_report();
StatsReport kernels_by_shape_report();
StatsReport classes_report();
StatsReport libraries_report();
StatsReport copy_time_report();
StatsReport copy_size_report();
StatsReport api_report();
StatsReport os_report();
StatsReport ranges_report();
StatsReport idle_report();
StatsReport gaps_report();
StatsReport samples_report();
StatsReport counters_report();
StatsReport benchmarks_report();

/// A `StatsReport::supports` for a report that needs one activity.
template <Activity Needed>
bool has_captured(const Trace& trace) {
  return trace.captured.has(Needed);
}

inline constexpr std::string_view k_record_cuda = "record with `perfgate profile --trace cuda`";

}  // namespace perfgate::tables
