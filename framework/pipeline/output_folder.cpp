#include "framework/pipeline/output_folder.hpp"

#include <utility>

#include "framework/base/error.hpp"
#include "framework/formats/measurement_json.hpp"
#include "framework/formats/report_json.hpp"
#include "framework/formats/shard_json.hpp"
#include "framework/pipeline/own_results.hpp"
#include "framework/pipeline/repository_paths.hpp"
#include "framework/runner/process/logs.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/file_pattern.hpp"
#include "reporters/reporter.hpp"

namespace perfgate {
namespace {

constexpr const char* k_runs_file = "runs.json";
constexpr const char* k_report_file = "report.json";
constexpr const char* k_shard_file = "shard.json";

/// The report comes first, so that a kill while they are removed never leaves it without the rest.
std::vector<Path> result_files(const Path& folder) {
  std::vector<Path> files{folder / k_report_file, folder / k_shard_file, folder / k_runs_file};
  for (const Reporter& reporter : file_reporters()) {
    files.push_back(folder / reporter.file);
  }
  return files;
}

/// Measurements vouch for the logs of their workloads, where those have no list.
void adopt_logs(const Path& folder, const Path& runs_file) {
  try {
    for (const Measurement& measurement : parse_measurements(read_file(runs_file), runs_file)) {
      Logs(folder, log_folder(measurement.suite, measurement.workload)).adopt();
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): those logs then stay.
  }
}

void remove_results(const Path& folder) {
  for (const Path& file : result_files(folder)) {
    if (is_own_result(file)) {
      if (file.filename() == k_runs_file && std::filesystem::exists(folder / "logs")) {
        adopt_logs(folder, file);
      }
      remove_earlier_output(file, "result");
    }
    remove_stale_drafts(file);
  }
}

void require_free(const Path& file) {
  if (std::filesystem::exists(std::filesystem::symlink_status(file)) && !is_own_result(file)) {
    throw Error(file.string(), "perfgate did not write this file, and needs its name",
                "move it, or give perfgate a folder of its own with --out");
  }
}

FolderLock claim_folder(const Path& folder, const OnWait& on_wait) {
  make_writable_folder(folder);
  return wait_for_folder(folder, FolderLock::Use::write, on_wait);
}

std::vector<Measurement> measurements_matching(const Path& folder, const std::string& pattern) {
  std::vector<Measurement> measurements;
  for (const Path& file : matching_files(folder, pattern)) {
    for (Measurement& measurement : parse_measurements(read_file(file), file)) {
      measurements.push_back(std::move(measurement));
    }
  }
  if (measurements.empty()) {
    throw Error(folder.string(), "there are no measurements here",
                "name the output folder of a finished 'perfgate run', or give a suite to measure");
  }
  return measurements;
}

}  // namespace

OutputFolder::OutputFolder(Path path, const OnWait& on_wait, Writes writes)
    : path_(std::move(path)), lock_(claim_folder(path_, on_wait)) {
  remove_results(path_);
  for (const Path& file : result_files(path_)) {
    if (writes == Writes::everything || file.filename() == k_runs_file) {
      require_free(file);
    }
  }
}

void OutputFolder::write_measurements(std::span<const Measurement> measurements) const {
  write(k_runs_file, format_measurements(measurements));
}

void OutputFolder::write_reports(const Report& report) const {
  const Report for_forges = with_repository_paths(report);
  for (const Reporter& reporter : file_reporters()) {
    write(reporter.file, reporter.render(for_forges));
  }
  write(k_report_file, format_report(report));
}

void OutputFolder::write_shard(const Shard& shard) const {
  write(k_shard_file, format_shard(shard));
}

void OutputFolder::write(std::string_view file, std::string_view contents) const {
  // A workload may have put it there since we looked.
  require_free(path_ / file);
  write_file(path_ / file, contents);
}

void discard_results(const Path& folder) {
  if (FolderLock lock(folder, FolderLock::Use::write); lock.try_take()) {
    remove_results(folder);
  }
}

Report read_report(const Path& folder) {
  return parse_report(read_file(folder / k_report_file), folder / k_report_file);
}

std::optional<Shard> read_shard(const Path& folder) {
  const Path file = folder / k_shard_file;
  std::optional<Shard> shard = std::filesystem::exists(file)
                                   ? std::optional(parse_shard(read_file(file), file))
                                   : std::nullopt;
  const bool had_no_work = shard && shard->own_titles().empty();
  if (!had_no_work && !std::filesystem::exists(folder / k_report_file)) {
    throw Error(folder.string(), "there are no results here",
                "name the output folder of a finished 'perfgate run'");
  }
  return shard;
}

std::vector<Measurement> read_measurements(const Path& folder) {
  return measurements_matching(folder, k_runs_file);
}

std::vector<Measurement> read_artifacts(const Path& folder) {
  const bool is_one = std::filesystem::exists(folder / k_runs_file);
  return measurements_matching(folder, std::string(is_one ? "" : "*/") + k_runs_file);
}

}  // namespace perfgate
