#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/measurement.hpp"
#include "framework/model/report.hpp"
#include "framework/model/run_summary.hpp"
#include "framework/system/git_objects.hpp"

namespace perfgate::history {

/// The folder of all summaries.
inline constexpr const char* k_summaries = "figures";

/// Names the files of one run: a summary, which is always read, and each workload's measurement,
/// which seldom is. No two runs share a file, so no two writers conflict.
struct RecordName {
  std::string commit;
  /// Of the summary.
  std::string checksum;

  /// Nothing unless `path` is that of a summary.
  static std::optional<RecordName> of(std::string_view path);

  std::string summary_path() const;
  std::string measurement_path(std::size_t workload) const;

  auto operator<=>(const RecordName&) const = default;
};

/// The runs of `series` that stand for it: the light ones, which the probe does not slow, if any.
std::span<const double> usual_samples(const Series& series);

/// Those of `RunCircumstances`.
std::string date_of(const Provenance& measurement);
std::string machine_of(const Provenance& measurement);
std::string baseline_identity(const Provenance& baseline);

/// The figures that `report` checked, or without one, that had budgets; and the workload's main
/// ones.
WorkloadSummary summarise(const Measurement& measurement, const WorkloadReport* report);

/// The record of one run. `measurements` are those of the summary's workloads. The summary comes
/// last, so that whoever finds it finds the rest.
std::vector<NamedText> record_files(const RunSummary& summary,
                                    std::vector<Measurement> measurements);

}  // namespace perfgate::history
