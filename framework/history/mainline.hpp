#pragma once

#include <optional>
#include <string>

#include "framework/system/files.hpp"

namespace perfgate::history {

/// The branch whose first-parent commits a history is about.
struct Mainline {
  std::string name;
  /// Its newest commit.
  std::string tip;
  /// Whether this is only what is checked out, and origin may have another that the clone lacks.
  bool is_guess = false;
};

/// The one that `branch` names. If that is empty, the default branch as CI or origin gives it, or
/// else main, master or trunk, or else what is checked out. Throws an Error if there is none.
Mainline find_mainline(const Path& repository, const std::string& branch);

/// Whether the checkout is one of the mainline's own commits, and no change to it.
bool is_checked_out(const Path& repository, const Mainline& mainline);

/// The newest of the mainline's commits that `commit` builds on, or is. Nothing if the clone is too
/// shallow to tell.
std::optional<std::string> fork_point(const Path& repository, const Mainline& mainline,
                                      const std::string& commit);

}  // namespace perfgate::history
