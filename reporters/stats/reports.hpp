#pragma once

#include "reporters/stats/table.hpp"
#include "reporters/stats/view.hpp"

/// What each report shows of a trace that meets its needs. A new report is a function here and an
/// entry in `all_stats_reports`.
namespace perfgate::tables {

Table metrics_table(const View& view);
Table steps_table(const View& view);
Table devices_table(const View& view);
Table ranks_table(const View& view);
Table kernels_table(const View& view);
Table shapes_table(const View& view);
Table classes_table(const View& view);
Table libraries_table(const View& view);
Table copy_time_table(const View& view);
Table copy_size_table(const View& view);
Table api_table(const View& view);
Table os_table(const View& view);
Table ranges_table(const View& view);
Table sites_table(const View& view);
Table modules_table(const View& view);
Table idle_table(const View& view);
Table gaps_table(const View& view);
Table samples_table(const View& view);
Table counters_table(const View& view);
Table benchmarks_table(const View& view);

}  // namespace perfgate::tables
