#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/system/files.hpp"

namespace perfgate::history {

inline constexpr const char* k_usual_branch = "perfgate-history";

/// Whether `--history` means a folder by `location`: one exists, or it is written as a path, or
/// there is no repository. Throws an Error if it is both a folder and a ref.
bool is_folder(const Path& repository, const std::string& location);

/// The files of a history, to be read. They lie in a folder or in git's database.
class Shelf {
 public:
  /// A branch's name stands for both the repository's own and origin's, since either may be ahead.
  Shelf(Path repository, const std::string& location);

  /// The same, but if git tracks that folder, it is read as the commit `trusted` has it. Throws an
  /// Error if only the checkout has it tracked, which would let a change write its own history.
  static Shelf untouched_by_change(const Path& repository, const std::string& location,
                                   const std::string& trusted);

  const std::string& name() const { return name_; }
  /// "perfgate-history:figures/ab/...", for messages.
  std::string place_of(const std::string& path) const;

  /// The paths of the files below `folder`, sorted.
  std::vector<std::string> list(const std::string& folder);
  /// Nothing for one that is missing or cannot be read.
  std::vector<std::optional<std::string>> read(std::span<const std::string> paths) const;

 private:
  Path repository_;
  std::string name_;
  bool is_folder_;
  /// If there are any, they hold the files. Each is such as "COMMIT:" or "COMMIT:folder/".
  std::vector<std::string> trees_;
  /// Git's ids of the files that were listed, which spare it a walk through the trees for each.
  std::map<std::string, std::string> ids_;
};

}  // namespace perfgate::history
