#include "framework/pipeline/output_folder.hpp"

#include <utility>

#include "framework/base/atomic_file.hpp"
#include "framework/base/error.hpp"
#include "framework/base/file_pattern.hpp"
#include "framework/formats/report_json.hpp"
#include "framework/formats/run_json.hpp"
#include "framework/formats/shard_json.hpp"
#include "reporters/reporter.hpp"

namespace perfgate {
namespace {

constexpr const char* k_runs_file = "runs.json";
constexpr const char* k_report_file = "report.json";
constexpr const char* k_shard_file = "shard.json";

void remove_results(const Path& folder) {
  // The report goes first, so that a kill never leaves it without the rest.
  std::vector<Path> files{folder / k_report_file, folder / k_shard_file, folder / k_runs_file};
  for (const Reporter& reporter : file_reporters()) {
    files.push_back(folder / reporter.file);
  }
  for (const Path& file : files) {
    remove_earlier_output(file, "result");
    remove_stale_drafts(file);
  }
}

FolderLock claim_folder(const Path& folder, const OnWait& on_wait) {
  make_writable_folder(folder);
  return wait_for_folder(folder, FolderLock::Use::write, on_wait);
}

std::vector<Run> runs_matching(const Path& folder, const std::string& pattern) {
  std::vector<Run> runs;
  for (const Path& file : matching_files(folder, pattern)) {
    for (Run& run : parse_runs(read_file(file), file)) {
      runs.push_back(std::move(run));
    }
  }
  if (runs.empty()) {
    throw Error(folder.string(), "there are no measurements here",
                "name the output folder of a finished 'perfgate run', or give a suite to measure");
  }
  return runs;
}

}  // namespace

OutputFolder::OutputFolder(Path path, const OnWait& on_wait)
    : path_(std::move(path)), lock_(claim_folder(path_, on_wait)) {
  remove_results(path_);
}

void OutputFolder::write_runs(std::span<const Run> runs) const {
  write_file(path_ / k_runs_file, format_runs(runs));
}

void OutputFolder::write_reports(const Report& report) const {
  for (const Reporter& reporter : file_reporters()) {
    write_file(path_ / reporter.file, reporter.render(report));
  }
  write_file(path_ / k_report_file, format_report(report));
}

void OutputFolder::write_shard(const Shard& shard) const {
  write_file(path_ / k_shard_file, format_shard(shard));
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

std::vector<Run> read_runs(const Path& folder) {
  return runs_matching(folder, k_runs_file);
}

std::vector<Run> read_artifacts(const Path& folder) {
  const bool is_one = std::filesystem::exists(folder / k_runs_file);
  return runs_matching(folder, std::string(is_one ? "" : "*/") + k_runs_file);
}

}  // namespace perfgate
