#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/system/files.hpp"

/// Files in git's database, read and written without a checkout, an index or a ref.
namespace perfgate {

struct NamedText {
  std::string path;
  std::string text;
};

/// The ids of the files below `folder` in `tree`, by their paths; none if there is no such folder.
std::map<std::string, std::string> files_in_tree(const Path& repository, const std::string& tree,
                                                 const std::string& folder);

/// What each of `names`, such as an id, "main:a/b" or ":2:a/b", holds; nothing for one that is no
/// file. Throws an Error if git fails.
std::vector<std::optional<std::string>> read_blobs(const Path& repository,
                                                   std::span<const std::string> names);

/// Makes a commit that adds `files` to `parent`, or to nothing, and returns its id. No path may
/// start with a quote or hold a line end. Throws an Error if git fails.
std::string commit_files(const Path& repository, const std::optional<std::string>& parent,
                         std::span<const NamedText> files, const std::string& message);

}  // namespace perfgate
