#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/model/report.hpp"
#include "reporters/document/text.hpp"

// The words and the order that all reports share. Nothing here is escaped.

namespace perfgate {

/// "regressed", "over budget".
std::string verdict_text(Verdict verdict);

/// Bad if `check` would fail the gate, a warning if it is inconclusive, and otherwise good.
Tone verdict_tone(const Check& check, bool strict);

/// Whether any check of `workload` gates, or it has a problem. If not, its outcome says nothing.
bool is_judged(const WorkloadReport& workload);

/// The outcome in words; "not checked" where a pass would claim too much.
std::string outcome_text(const WorkloadReport& workload);
Tone outcome_tone(const WorkloadReport& workload, bool strict);

/// "train/mnist", followed by the GPU if `report` has that workload on several.
std::string workload_title(const Report& report, const WorkloadReport& workload);

/// "NVIDIA H100 80GB HBM3, 4 runs, baseline 3f2a9c1".
std::string workload_context(const WorkloadReport& workload);

/// "12 commits and 40 days old", as far as that is known; empty if it is neither a commit nor a
/// day.
std::string age_text(const BaselineInfo& baseline);

/// "3f2a9c1" or "3f2a9c1-dirty"; empty outside a repository.
std::string revision_text(const Revision& revision);

/// Equals keep their order, and checks that gate come before those that do not.
std::vector<const WorkloadReport*> worst_first(const std::vector<WorkloadReport>& workloads);
std::vector<const Check*> worst_first(const std::vector<Check>& checks);

/// Whether `check` is on the whole workload or a printed figure. There are few of those, while a
/// glob can make thousands.
bool is_of_whole(const Check& check);

/// How far `check` moved, as a fraction of its baseline, which compares across units.
std::optional<double> relative_move(const Check& check);

/// Puts those of the whole first, as they are, and then those that moved the most.
void sort_by_move(std::vector<const Check*>& checks);

}  // namespace perfgate
