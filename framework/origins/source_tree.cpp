#include "framework/origins/source_tree.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/system/git.hpp"
#include "framework/system/url_credentials.hpp"

namespace perfgate {
namespace {

constexpr std::uintmax_t k_largest_source = 2'000'000;
constexpr std::size_t k_longest_text = 120;

/// A program can give its frames any file name, and what is read here is published.
bool is_small_source(const Path& file) {
  constexpr auto endings = std::to_array<std::string_view>(
      {".py", ".pyx", ".c", ".cc", ".cpp", ".cxx", ".cu", ".cuh", ".h", ".hpp", ".rs", ".f90"});
  std::error_code unreadable;
  return std::ranges::count(endings, file.extension().native()) > 0 &&
         std::filesystem::file_size(file, unreadable) <= k_largest_source;
}

std::vector<std::string> read_lines(const Path& file) {
  try {
    const std::string text = is_small_source(file) ? read_file(file) : "";
    const std::vector<std::string_view> lines = split(text, '\n');
    return text.empty() ? std::vector<std::string>()
                        : std::vector<std::string>(lines.begin(), lines.end());
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

SourceTree::SourceTree(const Path& folder, Secrets secrets, Files files)
    : root_(git_root(folder).value_or(real_path(folder))),
      secrets_(std::move(secrets)),
      files_(files) {}

const std::vector<std::string>& SourceTree::lines_of(const std::string& file) {
  const auto [entry, is_new] = lines_.try_emplace(file);
  if (is_new && files_ == Files::as_run) {
    entry->second = read_lines(real_path(root_ / file));
  }
  return entry->second;
}

std::string SourceTree::text_at(const std::string& file, int number) {
  const std::vector<std::string>& lines = lines_of(file);
  if (number < 1 || number > std::ssize(lines)) {
    return "";
  }
  const std::string text = secrets_.masked(without_url_credentials(trim(lines[number - 1])));
  return ellipsize(printable(without_home_folders(text)), k_longest_text);
}

std::string without_home_folders(std::string text) {
  if (const char* home = std::getenv("HOME"); home != nullptr && Path(home).has_filename()) {
    text = replace_all(text, std::string(home) + "/", "~/");
  }
  for (const std::string_view homes : {"/home/", "/Users/"}) {
    for (std::size_t at = 0; (at = text.find(homes, at)) != std::string::npos;) {
      text.replace(at, text.find_first_of("/'\" ", at + homes.size()) - at, 1, '~');
    }
  }
  return text;
}

}  // namespace perfgate
