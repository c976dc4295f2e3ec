#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "framework/model/provenance.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// Tells a suite file that was moved from a second one that defines the same names.
class Namesakes {
 public:
  /// `baselines` is the store's folder.
  explicit Namesakes(const Path& baselines);

  /// What the store calls a `suite_file` that `path_in_project` gave. Outside git that depends on
  /// the current folder, so there it starts from the folder that holds the store.
  std::string stored_name(const std::string& suite_file) const;

  /// The suite file, other than that of `measurement`, to which `baseline` belongs. It must still
  /// define the workload, and be the one that the baseline names. Where that names none or one that
  /// has gone, it is one whose command the baseline has, while `measurement` has another.
  std::optional<std::string> other_owner(const Provenance& baseline, const Provenance& measurement);

 private:
  /// Commands, by the names of suite and workload.
  using Commands = std::map<std::pair<std::string, std::string>, std::string>;

  /// Nothing if `file` is there, but is no sound suite.
  const std::optional<Commands>& commands_in(const Path& file);
  std::optional<std::string> owner_by_command(const Provenance& baseline, const Path& root);

  /// The root of the project that holds the store.
  Path home_;
  std::map<Path, std::optional<Commands>> suites_;
  std::optional<std::vector<Path>> candidates_;
};

}  // namespace perfgate
