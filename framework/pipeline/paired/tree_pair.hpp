#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "framework/base/names.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

enum class Side { head, base };
inline constexpr EnumNames<Side, 2> k_side_names{{"head", "base"}};

constexpr Side opposite(Side side) {
  return side == Side::head ? Side::base : Side::head;
}

/// One `Value` for each side.
template <typename Value>
struct BothSides {
  Value head;
  Value base;

  Value& operator[](Side side) { return side == Side::head ? head : base; }
  const Value& operator[](Side side) const { return side == Side::head ? head : base; }
};

/// The files of the project at `root`, relative to it: those that git does not ignore, or outside
/// git, all but hidden folders, caches and installed packages.
std::vector<Path> project_files(const Path& root);

/// The two trees of a paired run, and what differed between them before any setup. A file's twin is
/// the one at the same place in the other tree. Paths must have no links in them.
class TreePair {
 public:
  /// `commit` is the base's, or empty if the base is a folder.
  TreePair(BothSides<Path> roots, std::string commit);

  const Path& root(Side side) const { return roots_[side]; }
  bool base_is_folder() const { return commit_.empty(); }

  /// The innermost tree that holds `path`.
  std::optional<Side> owner(const Path& path) const;

  /// `path`, which must have an owner, relative to that tree; and its twin, which need not exist.
  Path relative(const Path& path) const;
  Path twin(const Path& path) const;

  /// Whether `file` is a project file of its tree.
  bool is_source(const Path& file) const;

  /// Whether `path`, or a file below it, is a project file of both trees that differs.
  bool is_changed(const Path& path) const;

  /// The changed files of `side` that have the contents of `file`, unless that is empty.
  std::vector<Path> originals_of(const Path& file, Side side) const;

  /// Whether `file` is in another repository inside the head's, which the change leaves as it is.
  bool is_in_unchanged_repository(const Path& file) const;

 private:
  BothSides<Path> roots_;
  std::string commit_;
  BothSides<std::set<Path>> sources_;
  /// Relative paths.
  std::set<Path> changed_;
  /// Those, by their size and then their digest on each side.
  BothSides<std::map<std::uintmax_t, std::map<std::size_t, std::vector<Path>>>> by_contents_;
  mutable std::map<Path, bool> unchanged_repositories_;
};

}  // namespace perfgate
