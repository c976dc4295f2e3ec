#include "framework/system/commits.hpp"

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/system/git.hpp"

namespace perfgate {

bool is_commit_id(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::optional<std::string> find_commit(const Path& folder, const std::string& name) {
  return git_says(folder,
                  {"rev-parse", "--quiet", "--verify", "--end-of-options", name + "^{commit}"});
}

std::vector<Commit> first_parent_line(const Path& folder, const std::string& range,
                                      std::optional<std::size_t> most) {
  const std::string listing =
      git_says(folder, {"rev-list", "--first-parent", "--reverse", "--format=%H%x00%cs%x00%s",
                        "--max-count=" + (most ? std::to_string(*most) : "-1"), "--end-of-options",
                        range, "--"})
          .value_or("");
  std::vector<Commit> commits;
  for (const std::string_view line : split(listing, '\n')) {
    if (const std::vector<std::string_view> fields = split(line, '\0'); fields.size() == 3) {
      commits.push_back({std::string(fields[0]), std::string(fields[1]), std::string(fields[2])});
    }
  }
  return commits;
}

bool is_ancestor(const Path& folder, const std::string& earlier, const std::string& later) {
  return git_says(folder, {"merge-base", "--is-ancestor", "--end-of-options", earlier, later})
      .has_value();
}

bool is_shallow(const Path& folder) {
  return git_says(folder, {"rev-parse", "--is-shallow-repository"}) == "true";
}

}  // namespace perfgate
