#include "framework/history/shelf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "framework/system/commits.hpp"
#include "framework/system/file_pattern.hpp"
#include "framework/system/git.hpp"
#include "framework/system/git_objects.hpp"

namespace perfgate::history {
namespace {

std::optional<std::string> text_if_readable(const Path& file) {
  try {
    return read_file(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Whether git tracks anything at `folder`, or a link on the way there.
bool is_tracked(const Path& repository, const Path& folder) {
  for (Path part = folder; !part.empty(); part = part.parent_path()) {
    if ((part == folder || std::filesystem::is_symlink(repository / part)) &&
        !git_says(repository, {"--literal-pathspecs", "ls-files", "--", part.string()})
             .value_or("")
             .empty()) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool is_folder(const Path& repository, const std::string& location) {
  if (location.starts_with('/') || location.starts_with('.') || location.ends_with('/') ||
      !git_root(repository)) {
    return true;
  }
  const bool exists = std::filesystem::is_directory(location);
  if (exists && (find_commit(repository, location) ||
                 find_commit(repository, "refs/remotes/origin/" + location))) {
    throw Error("--history", fmt::format("'{}' is both a git ref and a folder", location),
                fmt::format("move the folder, or write './{}' for it", location));
  }
  return exists;
}

Shelf::Shelf(Path repository, const std::string& location)
    : repository_(std::move(repository)),
      name_(location),
      is_folder_(is_folder(repository_, location)) {
  if (!is_folder_) {
    for (const std::string& ref : {location, "refs/remotes/origin/" + location}) {
      const std::optional<std::string> commit = find_commit(repository_, ref);
      if (commit && std::ranges::count(trees_, *commit + ":") == 0) {
        trees_.push_back(*commit + ":");
      }
    }
  }
}

Shelf Shelf::untouched_by_change(const Path& repository, const std::string& location,
                                 const std::string& trusted) {
  Shelf shelf(repository, location);
  const Path inside = (std::filesystem::absolute(location) / "")
                          .lexically_normal()
                          .parent_path()
                          .lexically_relative(repository);
  if (inside.empty() || *inside.begin() == ".." || !shelf.trees_.empty()) {
    return shelf;
  }
  // The change may also have removed the folder, so that it was taken for a branch.
  const std::string tree = fmt::format("{}:{}/", trusted, inside.string());
  if (git_says(repository, {"cat-file", "-t", tree}) == "tree") {
    shelf.trees_ = {tree};
  } else if (is_tracked(repository, inside)) {
    throw Error(location, "this change commits files to the history that is to judge it",
                "take them out of the change: only runs of the main branch are recorded");
  }
  return shelf;
}

std::string Shelf::place_of(const std::string& path) const {
  return is_folder_ ? (Path(name_) / path).string() : name_ + ":" + path;
}

std::vector<std::string> Shelf::list(const std::string& folder) {
  std::set<std::string> paths;
  for (const std::string& tree : trees_) {
    for (auto& [path, id] : files_in_tree(repository_, tree, folder)) {
      paths.insert(paths.end(), path);
      ids_.try_emplace(ids_.end(), path, std::move(id));
    }
  }
  if (is_folder_ && trees_.empty()) {
    for (const Path& file : matching_files(name_, folder + "/*/*")) {
      paths.insert(paths.end(), folder / file.parent_path().filename() / file.filename());
    }
  }
  return {paths.begin(), paths.end()};
}

std::vector<std::optional<std::string>> Shelf::read(std::span<const std::string> paths) const {
  std::vector<std::optional<std::string>> texts(paths.size());
  if (is_folder_ && trees_.empty()) {
    std::ranges::transform(paths, texts.begin(), [&](const std::string& path) {
      return text_if_readable(Path(name_) / path);
    });
  }
  for (const std::string& tree : trees_) {
    std::vector<std::string> wanted;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (!texts[i]) {
        wanted.push_back(ids_.contains(paths[i]) ? ids_.at(paths[i]) : tree + paths[i]);
      }
    }
    std::vector<std::optional<std::string>> found = read_blobs(repository_, wanted);
    auto next = found.begin();
    for (std::optional<std::string>& text : texts) {
      if (!text) {
        text = std::move(*next++);
      }
    }
  }
  return texts;
}

}  // namespace perfgate::history
