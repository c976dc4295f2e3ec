#pragma once

#include "framework/importers/common/importer.hpp"

/// Importers of logs, summaries and results, a source file each.
namespace perfgate {

Importer google_benchmark_importer();
Importer ncu_log_importer();
Importer nsys_stats_importer();
Importer nvbench_importer();
Importer nvprof_log_importer();
Importer proton_importer();
Importer pytest_benchmark_importer();

}  // namespace perfgate
