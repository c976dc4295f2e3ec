#pragma once

#include <string>
#include <string_view>

#include "reporters/document/text.hpp"

namespace perfgate {

/// Links to commits on a forge.
class CommitLinks {
 public:
  /// Makes no links.
  CommitLinks() = default;

  /// `files_url` is as for SourceLinks. If it is empty, the forge is taken to be at `remote_url`,
  /// of HTTP or SSH, whose credentials are left out.
  CommitLinks(std::string_view files_url, std::string_view remote_url);

  /// Empty if there can be none.
  std::string address_of(const std::string& commit) const;
  /// "3f2a9c1", as a link if there can be one.
  doc::Text to(const std::string& commit) const;

 private:
  std::string project_url_;
};

}  // namespace perfgate
