#include "framework/baseline/store.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/formats/run_json.hpp"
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

Path BaselineStore::file_for(const Run& run) const {
  const auto [suite, workload] = former_names_.value_or(std::pair(run.suite, run.workload));
  return folder_ / safe_file_name(suite) / safe_file_name(run.gpu) /
         (safe_file_name(workload) + ".json");
}

bool BaselineStore::has(const Run& run) const {
  const Path file = file_for(run);
  std::error_code ignored;
  if (std::filesystem::symlink_status(file, ignored).type() ==
      std::filesystem::file_type::not_found) {
    return false;
  }
  try {
    // A new name is the remedy for a clash, and must leave the other's baseline behind.
    return !former_names_ || !namesakes_->other_owner(parse_run(read_file(file), file), run);
  } catch (const Error&) {
    return true;
  }
}

std::optional<Run> BaselineStore::load(const Run& run) const {
  if (!has(run)) {
    return std::nullopt;
  }
  const Path file = file_for(run);
  Run baseline = parse_run(read_file(file), file);
  if (are_one_file_by_case(file, file_for(baseline))) {
    throw NameClash(file.string(),
                    fmt::format("this disk ignores case, so this is the baseline of '{}/{}'",
                                baseline.suite, baseline.workload),
                    "rename one of the two, or remove the file if that workload is gone");
  }
  if (const std::optional<std::string> owner = namesakes_->other_owner(baseline, run)) {
    throw NameClash(file.string(),
                    fmt::format("this is the baseline of {}, which defines '{}/{}' as {} does",
                                *owner, run.suite, run.workload, run.suite_file),
                    fmt::format("give {} a name of its own, with name = \"...\" in its first line",
                                run.suite_file));
  }
  const std::string remedy = "replace it with 'perfgate bless'";
  if (baseline.gpu != run.gpu) {
    throw Error(file.string(),
                fmt::format("this baseline was measured on {}, not on {}", baseline.gpu, run.gpu),
                remedy);
  }
  if (baseline.problem) {
    throw Error(file.string(), "this baseline holds an invalid run", remedy);
  }
  mask_secrets(baseline, Secrets());
  return baseline;
}

std::vector<std::string> BaselineStore::other_gpus(const Run& run) const {
  const Path own = file_for(run);
  std::vector<std::string> gpus;
  for (const Path& file : matching_files(own.parent_path().parent_path(), "*/*.json")) {
    if (file.filename() == own.filename() && file != own) {
      gpus.push_back(file.parent_path().filename().string());
    }
  }
  return gpus;
}

void BaselineStore::save(const Run& run) const {
  if (run.problem) {
    throw std::logic_error("an invalid run was offered as a baseline");
  }
  remove_stale_drafts(file_for(run));
  Run stored = run;
  stored.suite_file = namesakes_->stored_name(run.suite_file);
  write_file(file_for(run), format_run(stored));
}

}  // namespace perfgate
