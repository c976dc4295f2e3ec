#include "framework/system/file_pattern.hpp"

#include <fmt/format.h>
#include <glob.h>

#include <algorithm>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_max_pattern_size = 4096;
constexpr std::size_t k_max_alternatives = 10'000;

/// How many patterns the braces stand for, or some number above the limit.
std::size_t count_alternatives(std::string_view pattern) {
  struct Braces {
    std::size_t before_comma = 0;
    std::size_t since_comma = 1;
  };
  std::vector<Braces> open(1);
  const auto close = [&] {
    const std::size_t inside = open.back().before_comma + open.back().since_comma;
    open.pop_back();
    open.back().since_comma = std::min(open.back().since_comma * inside, k_max_alternatives + 1);
  };
  for (std::size_t at = 0; at < pattern.size(); at += pattern[at] == '\\' ? 2 : 1) {
    if (pattern[at] == '{') {
      open.emplace_back();
    } else if (pattern[at] == ',' && open.size() > 1) {
      open.back() = {.before_comma = open.back().before_comma + open.back().since_comma};
    } else if (pattern[at] == '}' && open.size() > 1) {
      close();
    }
  }
  return open.front().since_comma;
}

std::string as_literal_pattern(const Path& path) {
  std::string pattern;
  for (const char c : path.native()) {
    pattern += std::string_view("\\*?[{").find(c) == std::string_view::npos ? "" : "\\";
    pattern += c;
  }
  return pattern;
}

}  // namespace

void check_file_pattern(std::string_view pattern) {
  if (pattern.size() > k_max_pattern_size) {
    throw Error("", fmt::format("the pattern is longer than {} bytes", k_max_pattern_size),
                "put the files in one folder, and match them with *");
  }
  if (count_alternatives(pattern) > k_max_alternatives) {
    throw Error("", fmt::format("the braces make more than {} alternatives", k_max_alternatives),
                "match the files with *, ? or [0-9]");
  }
}

std::vector<Path> matching_files(const Path& folder, const std::string& pattern) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(folder / pattern, ignored)) {
    return {folder / pattern};
  }
  at_place((folder / ellipsize(pattern, 80)).string(), [&] { check_file_pattern(pattern); });
  glob_t found{};
  ::glob((Path(as_literal_pattern(folder)) / pattern).c_str(), GLOB_NOSORT | GLOB_BRACE, nullptr,
         &found);
  std::vector<Path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  ::globfree(&found);
  std::erase_if(files,
                [&](const Path& file) { return std::filesystem::is_directory(file, ignored); });
  std::ranges::sort(files);
  // Alternatives in braces can match a file twice, which would count one run as two.
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return files;
}

}  // namespace perfgate
