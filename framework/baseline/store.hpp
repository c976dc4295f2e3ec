#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "framework/base/error.hpp"
#include "framework/baseline/namesakes.hpp"
#include "framework/model/measurement.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// A workload's file is another's: that of a suite of the same name, or on a disk that ignores
/// case, of nearly the same. It must not be replaced.
class NameClash : public Error {
 public:
  using Error::Error;
};

/// Baselines in a folder, as `<suite>/<gpu>/<workload>.json`. A Measurement's own names are its
/// key.
class BaselineStore {
 public:
  explicit BaselineStore(Path folder);

  /// `baselines` at the git root, else in the current folder.
  static Path default_folder();

  /// This store for a workload whose baselines lie under the names that it had before.
  BaselineStore under(const std::string& suite, const std::string& workload) const;

  /// This store as another checkout of the project has it, in `folder`.
  BaselineStore copy_at(Path folder) const;

  const Path& folder() const { return folder_; }
  /// The suite and the workload that `measurement` is stored under.
  std::pair<std::string, std::string> names_of(const Provenance& measurement) const;
  Path file_for(const Provenance& measurement) const;

  /// Whether anything stands where `measurement`'s baseline would, even if it cannot be read.
  bool has(const Provenance& measurement) const;

  /// The baseline for the same workload and GPU model, or nothing if none is stored. Throws an
  /// Error if the file is damaged, is another workload's or was measured on another model.
  std::optional<Measurement> load(const Provenance& measurement) const;

  /// The other GPU models that have a baseline for this workload.
  std::vector<std::string> other_gpus(const Provenance& measurement) const;

  /// What marks the steps in this workload's baselines, unless those of two GPU models disagree.
  /// A first run needs that before it has named its own model.
  std::optional<StepMarker> step_marker(const Provenance& measurement) const;

  /// Replaces the baseline atomically. `measurement` must have no problem, and the caller must hold
  /// a FolderLock on `folder()` if others may be saving.
  void save(const Measurement& measurement) const;

 private:
  Path folder_;
  std::optional<std::pair<std::string, std::string>> former_names_;
  /// A cache, which copies share.
  std::shared_ptr<Namesakes> namesakes_;
};

}  // namespace perfgate
