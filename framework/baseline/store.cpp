#include "framework/baseline/store.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/formats/measurement_json.hpp"
#include "framework/model/masking.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/file_pattern.hpp"
#include "framework/system/git.hpp"

namespace perfgate {
namespace {

bool are_one_file_by_case(const Path& a, const Path& b) {
  std::error_code absent;
  return a != b && lower_case(a.string()) == lower_case(b.string()) &&
         std::filesystem::equivalent(a, b, absent);
}

/// The files of all GPU models for the workload of `own`.
std::vector<Path> files_like(const Path& own) {
  std::vector<Path> files = matching_files(own.parent_path().parent_path(), "*/*.json");
  std::erase_if(files, [&](const Path& file) { return file.filename() != own.filename(); });
  return files;
}

std::optional<StepMarker> step_marker_in(const Path& file) {
  try {
    return parse_baseline(read_file(file), file).step_marker;
  } catch (const Error&) {
    // `load` reports it, if this is the file that counts.
    return std::nullopt;
  }
}

}  // namespace

BaselineStore::BaselineStore(Path folder)
    : folder_(std::move(folder)), namesakes_(std::make_shared<Namesakes>(folder_)) {}

Path BaselineStore::default_folder() {
  const std::optional<Path> root = git_root(".");
  return root ? (std::filesystem::proximate(*root) / "baselines").lexically_normal() : "baselines";
}

BaselineStore BaselineStore::under(const std::string& suite, const std::string& workload) const {
  BaselineStore store = *this;
  store.former_names_ = {suite, workload};
  return store;
}

BaselineStore BaselineStore::copy_at(Path folder) const {
  BaselineStore store = *this;
  store.folder_ = std::move(folder);
  return store;
}

std::pair<std::string, std::string> BaselineStore::names_of(const Provenance& measurement) const {
  return former_names_.value_or(std::pair(measurement.suite, measurement.workload));
}

Path BaselineStore::file_for(const Provenance& measurement) const {
  const auto [suite, workload] = names_of(measurement);
  return folder_ / safe_file_name(suite) / safe_file_name(measurement.gpu) /
         (safe_file_name(workload) + ".json");
}

bool BaselineStore::has(const Provenance& measurement) const {
  const Path file = file_for(measurement);
  std::error_code ignored;
  if (std::filesystem::symlink_status(file, ignored).type() ==
      std::filesystem::file_type::not_found) {
    return false;
  }
  try {
    // A new name is the remedy for a clash, and must leave the other's baseline behind.
    return !former_names_ ||
           !namesakes_->other_owner(parse_baseline(read_file(file), file), measurement);
  } catch (const Error&) {
    return true;
  }
}

std::optional<Measurement> BaselineStore::load(const Provenance& measurement) const {
  if (!has(measurement)) {
    return std::nullopt;
  }
  const Path file = file_for(measurement);
  Measurement baseline = parse_baseline(read_file(file), file);
  if (are_one_file_by_case(file, file_for(baseline))) {
    throw NameClash(file.string(),
                    fmt::format("this disk ignores case, so this is the baseline of '{}/{}'",
                                baseline.suite, baseline.workload),
                    "rename one of the two, or remove the file if that workload is gone");
  }
  if (const std::optional<std::string> owner = namesakes_->other_owner(baseline, measurement)) {
    throw NameClash(
        file.string(),
        fmt::format("this is the baseline of {}, which defines '{}/{}' as {} does", *owner,
                    measurement.suite, measurement.workload, measurement.suite_file),
        fmt::format("give {} a name of its own, with name = \"...\" in its first line",
                    measurement.suite_file));
  }
  const std::string remedy = "replace it with 'perfgate bless'";
  if (baseline.gpu != measurement.gpu) {
    throw Error(
        file.string(),
        fmt::format("this baseline was measured on {}, not on {}", baseline.gpu, measurement.gpu),
        remedy);
  }
  if (baseline.problem) {
    throw Error(file.string(), "this baseline holds an invalid run", remedy);
  }
  mask_secrets(baseline, Secrets());
  return baseline;
}

std::vector<std::string> BaselineStore::other_gpus(const Provenance& measurement) const {
  const Path own = file_for(measurement);
  std::vector<std::string> gpus;
  for (const Path& file : files_like(own)) {
    if (file != own) {
      gpus.push_back(file.parent_path().filename().string());
    }
  }
  return gpus;
}

std::optional<StepMarker> BaselineStore::step_marker(const Provenance& measurement) const {
  std::optional<StepMarker> shared;
  for (const Path& file : files_like(file_for(measurement))) {
    const std::optional<StepMarker> marker = step_marker_in(file);
    if (!marker || (shared && !mark_the_same(*shared, *marker))) {
      return std::nullopt;
    }
    shared = marker;
  }
  return shared;
}

void BaselineStore::save(const Measurement& measurement) const {
  if (measurement.problem) {
    throw std::logic_error("an invalid run was offered as a baseline");
  }
  remove_stale_drafts(file_for(measurement));
  Measurement stored = measurement;
  stored.suite_file = namesakes_->stored_name(measurement.suite_file);
  write_file(file_for(measurement), format_baseline(stored));
}

}  // namespace perfgate
