#include "framework/system/moved_lines.hpp"

#include <algorithm>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/system/git.hpp"

namespace perfgate {
namespace {

/// The first line and the count of "-12,3" or "+12". An empty range follows the line named.
std::pair<int, int> line_range(std::string_view text) {
  const std::vector<std::string_view> numbers = split(text.substr(1), ',');
  const int count = numbers.size() > 1 ? parse_digits<int>(numbers[1]).value_or(1) : 1;
  return {parse_digits<int>(numbers[0]).value_or(0) + (count == 0 ? 1 : 0), count};
}

}  // namespace

std::optional<std::string> merged_commit(const Path& folder, const std::string& commit) {
  const std::string object =
      ask_git(folder, {"cat-file", "--", "commit", commit}).output.value_or("");
  // A tree, and then the parents.
  const std::vector<std::string_view> lines = split(object, '\n');
  constexpr std::string_view label = "parent ";
  if (lines.size() < 3 || !lines[2].starts_with(label)) {
    return std::nullopt;
  }
  return std::string(lines[2].substr(label.size()));
}

MovedLines::MovedLines(Path folder, std::string from, std::string to)
    : folder_(std::move(folder)), from_(std::move(from)), to_(std::move(to)) {}

int MovedLines::follow(const std::string& file, int line) {
  const auto [entry, is_new] = hunks_.try_emplace(file);
  if (is_new) {
    entry->second = hunks_of(file);
  }
  int moved = line;
  for (const Hunk& hunk : entry->second) {
    if (line >= hunk.start + hunk.count) {
      moved = line - (hunk.start + hunk.count) + hunk.new_start + hunk.new_count;
    } else if (line >= hunk.start) {
      moved = hunk.new_start + std::min(line - hunk.start, std::max(hunk.new_count - 1, 0));
    }
  }
  return moved;
}

std::vector<Hunk> MovedLines::hunks_of(const std::string& file) const {
  return hunks_in(ask_git(folder_, {"diff-tree", "--patch", "--unified=0", "--end-of-options",
                                    from_, to_, "--", ":(top,literal)" + file})
                      .output.value_or(""));
}

std::vector<Hunk> hunks_in(std::string_view diff) {
  std::vector<Hunk> hunks;
  for (const std::string_view line : split(diff, '\n')) {
    if (line.starts_with("@@ -")) {
      const std::vector<std::string_view> words = split(line, ' ');
      const auto [start, count] = line_range(words.at(1));
      const auto [new_start, new_count] = line_range(words.at(2));
      hunks.push_back({start, count, new_start, new_count});
    }
  }
  return hunks;
}

}  // namespace perfgate
