#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/baseline/store.hpp"
#include "framework/gate/schedule.hpp"
#include "framework/model/calibration.hpp"
#include "framework/model/report.hpp"
#include "framework/model/shard.hpp"
#include "framework/pipeline/collector.hpp"
#include "framework/pipeline/history/location.hpp"

namespace perfgate {

struct GateOptions {
  Path out;
  /// An inconclusive check fails the gate.
  bool strict = false;
  Stop stop = Stop::when_decided;
  /// For all of the gate.
  std::optional<Nanos> max_time;
  /// A git ref or a folder to measure in turns, in place of stored baselines; empty for none.
  std::string against;
  /// A git ref or a folder whose baselines and budgets count; empty for none.
  std::string baselines_from;
  /// Whether the head's own count after all.
  bool accept_changes = false;
  /// A git ref. Workloads whose paths are as they were there are skipped; empty to run all.
  std::string changed_since;
  std::optional<Shard> shard;
  /// A paired run has no use for one.
  HistoryLocation history;
};

struct GateResult {
  Report report;
  /// Whether the budgets that gate, of those that count, are all in other shards.
  bool gated_elsewhere = false;
};

/// Measures `workloads`, of which there must be one, or those of the shard, judges them, and writes
/// the reports.
GateResult run_gate(std::vector<Workload> workloads, const BaselineStore& store,
                    const GateOptions& options, const Progress& progress);

/// Measures `workloads` fully, keeps the measurements in `out` for `bless`, and works out what a
/// gate over all of them can resolve.
std::vector<Calibration> calibrate_gate(const std::vector<Workload>& workloads, const Path& out,
                                        const Progress& progress);

}  // namespace perfgate
