#pragma once

#include <string>

namespace perfgate {

/// Where a history is, and what it is about.
struct HistoryLocation {
  /// A folder or a git ref; empty for no history.
  std::string history;
  /// The main branch; empty for the repository's default one.
  std::string branch;
};

}  // namespace perfgate
