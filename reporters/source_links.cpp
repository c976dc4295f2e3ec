#include "reporters/source_links.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/base/text.hpp"

namespace perfgate {

bool is_repository_path(std::string_view file) {
  return std::ranges::none_of(split(file, '/'), [](std::string_view part) {
    return part.empty() || part == "." || part == "..";
  });
}

bool is_in_repository(const SourceLine& line) {
  return !line.in_library && line.line > 0 && is_repository_path(line.file);
}

SourceLinks::SourceLinks(std::string_view files_url, const Revision& revision) {
  const std::string& commit = revision.commit;
  const bool is_hash = (commit.size() == 40 || commit.size() == 64) &&
                       commit.find_first_not_of("0123456789abcdef") == std::string::npos;
  if (!files_url.empty() && is_hash && !revision.dirty) {
    commit_url_ = fmt::format("{}/{}", files_url, commit);
  }
}

doc::Text SourceLinks::to(const SourceLine& line) const {
  if (commit_url_.empty() || !is_in_repository(line)) {
    return doc::code(place_of(line));
  }
  std::string address = commit_url_;
  for (const std::string_view part : split(line.file, '/')) {
    address.append("/").append(safe_file_name(part));
  }
  return doc::link(fmt::format("{}#L{}", address, line.line), place_of(line));
}

}  // namespace perfgate
