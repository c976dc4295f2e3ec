#include "framework/pipeline/paired/tree_pair.hpp"

#include <utility>

#include "framework/pipeline/paired/file_kinds.hpp"
#include "framework/system/git.hpp"

namespace perfgate {
namespace {

/// A larger file is data, and would take long to compare.
constexpr std::uintmax_t k_largest_source = 16 << 20;

}  // namespace

std::vector<Path> project_files(const Path& root) {
  if (std::optional<std::vector<Path>> listed = git_files(root)) {
    return std::move(*listed);
  }
  std::vector<Path> files;
  std::error_code error;
  std::error_code ignored;
  for (std::filesystem::recursive_directory_iterator
           entry(root, std::filesystem::directory_options::skip_permission_denied, error),
       end;
       entry != end; entry.increment(error)) {
    const Path name = entry->path().filename();
    if (!entry->is_directory(ignored)) {
      files.push_back(entry->path().lexically_relative(root));
    } else if (name.native().starts_with('.') || is_cached(name / "") ||
               is_installed(entry->path(), root)) {
      entry.disable_recursion_pending();
    }
  }
  return files;
}

TreePair::TreePair(BothSides<Path> roots, std::string commit)
    : roots_(std::move(roots)), commit_(std::move(commit)) {
  for (const Side side : {Side::head, Side::base}) {
    const std::vector<Path> files = project_files(roots_[side]);
    sources_[side].insert(files.begin(), files.end());
  }
  std::error_code ignored;
  for (const Path& file : sources_.head) {
    if (sources_.base.contains(file) &&
        std::filesystem::file_size(roots_.head / file, ignored) <= k_largest_source &&
        contents_differ(roots_.head / file, roots_.base / file) &&
        !is_installed(roots_.head / file, roots_.head)) {
      changed_.insert(file);
      for (const Side side : {Side::head, Side::base}) {
        const Path own = roots_[side] / file;
        by_contents_[side][std::filesystem::file_size(own, ignored)][digest_of(own)].push_back(own);
      }
    }
  }
}

std::optional<Side> TreePair::owner(const Path& path) const {
  const Side inner = lies_within(roots_.base, roots_.head) ? Side::base : Side::head;
  for (const Side side : {inner, opposite(inner)}) {
    if (lies_within(path, roots_[side])) {
      return side;
    }
  }
  return std::nullopt;
}

Path TreePair::relative(const Path& path) const {
  const Path inside = path.lexically_relative(roots_[owner(path).value()]);
  return inside == "." ? Path() : inside;
}

Path TreePair::twin(const Path& path) const {
  const Path& other = roots_[opposite(owner(path).value())];
  return relative(path).empty() ? other : other / relative(path);
}

bool TreePair::is_source(const Path& file) const {
  return owner(file) && sources_[*owner(file)].contains(relative(file));
}

bool TreePair::is_changed(const Path& path) const {
  if (!owner(path)) {
    return false;
  }
  const Path inside = relative(path);
  const auto first = changed_.lower_bound(inside);
  return first != changed_.end() && (inside.empty() || lies_within(*first, inside));
}

std::vector<Path> TreePair::originals_of(const Path& file, Side side) const {
  std::error_code ignored;
  const auto same_size = by_contents_[side].find(std::filesystem::file_size(file, ignored));
  if (same_size == by_contents_[side].end() || same_size->first == 0) {
    return {};
  }
  const auto same = same_size->second.find(digest_of(file));
  return same != same_size->second.end() ? same->second : std::vector<Path>();
}

bool TreePair::is_in_unchanged_repository(const Path& file) const {
  const std::optional<Path> inner = git_root(file.parent_path());
  if (base_is_folder() || !inner || owner(*inner) != Side::head || *inner == roots_.head) {
    return false;
  }
  const auto [entry, is_new] = unchanged_repositories_.try_emplace(*inner);
  if (is_new) {
    entry->second = ask_git(roots_.head, {"diff-index", "--quiet", "--ignore-submodules=untracked",
                                          commit_, "--", relative(*inner).string()})
                        .output.has_value();
  }
  return entry->second;
}

}  // namespace perfgate
