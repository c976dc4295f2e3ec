#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reporters/document/document.hpp"

namespace perfgate::doc {

/// Markdown that can be made shorter by leaving out rows. Each block ends in a blank line.
struct Draft {
  /// A row is this text alone. Otherwise it and `end` surround `parts`, if any of those is shown.
  std::string start;
  std::vector<Draft> parts;
  std::string end;
  /// Set for a row.
  std::optional<Importance> importance;
  bool left_out = false;
};

/// The text with as many rows as fit in `limit` bytes, and a line that counts the rest. Of rows
/// that matter as much, the later are left out sooner.
std::string fit(Draft draft, std::size_t limit);

}  // namespace perfgate::doc
