#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/system/files.hpp"

namespace perfgate {

struct Commit {
  std::string id;
  /// The day on which it was committed, "2026-01-31", and the first line of its message.
  std::string day;
  std::string subject;

  bool operator==(const Commit&) const = default;
};

/// Whether `text` is a whole hash, of SHA-1 or SHA-256.
bool is_commit_id(std::string_view text);

/// The first seven digits.
inline std::string short_id(std::string_view id) {
  return std::string(id.substr(0, 7));
}

/// The commit that `name` stands for in the repository around `folder`, if any.
std::optional<std::string> find_commit(const Path& folder, const std::string& name);

/// The first-parent history of `range`, such as "a" or "a..b", from the oldest on, and no more than
/// the `most` newest. Empty if git cannot list it.
std::vector<Commit> first_parent_line(const Path& folder, const std::string& range,
                                      std::optional<std::size_t> most = std::nullopt);

bool is_ancestor(const Path& folder, const std::string& earlier, const std::string& later);

/// Whether the clone lacks the commits beyond some depth.
bool is_shallow(const Path& folder);

}  // namespace perfgate
