#pragma once

#include <string>
#include <string_view>

#include "framework/model/source_line.hpp"
#include "framework/system/git.hpp"
#include "reporters/document/text.hpp"

namespace perfgate {

/// Whether `file` leads straight down from a repository's top, with no "." or ".." on the way.
bool is_repository_path(std::string_view file);

/// Whether `line` is a known line of such a file of the user's.
bool is_in_repository(const SourceLine& line);

/// Links to lines on a forge. A report may be a stranger's, so it chooses only the commit and the
/// file within one repository.
class SourceLinks {
 public:
  /// Makes no links.
  SourceLinks() = default;

  /// `files_url` is where the forge shows files, up to the commit: "https://github.com/a/b/blob".
  /// There are no links if it is empty, or if the lines that ran may not be those of `revision`.
  SourceLinks(std::string_view files_url, const Revision& revision);

  /// "train/log.py:41", as a link if there can be one.
  doc::Text to(const SourceLine& line) const;

 private:
  std::string commit_url_;
};

}  // namespace perfgate
