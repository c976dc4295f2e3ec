#include "reporters/commit_links.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/system/commits.hpp"

namespace perfgate {
namespace {

std::string_view without_end(std::string_view text, std::string_view end) {
  return text.substr(0, text.size() - (text.ends_with(end) ? end.size() : 0));
}

/// From "https://user:token@host/a/b.git", "ssh://git@host:22/a/b" or "git@host:a/b.git".
std::string page_of_remote(std::string_view url) {
  const std::size_t slashes = url.find("://");
  const bool has_scheme = slashes != std::string_view::npos;
  const std::string_view scheme = has_scheme ? url.substr(0, slashes) : "ssh";
  url.remove_prefix(has_scheme ? slashes + 3 : 0);
  const std::size_t path = url.find(has_scheme ? '/' : ':');
  if (path == std::string_view::npos ||
      (scheme != "ssh" && scheme != "http" && scheme != "https")) {
    return "";
  }
  std::string_view host = url.substr(0, path);
  host.remove_prefix(host.rfind('@') + 1);
  host = scheme == "ssh" ? host.substr(0, host.find(':')) : host;
  const std::string_view project = without_end(without_end(url.substr(path + 1), "/"), ".git");
  if (host.empty() || host.find('/') != std::string_view::npos ||
      project.find_first_of("@?#") != std::string_view::npos) {
    return "";
  }
  return fmt::format("{}://{}/{}{}", scheme == "http" ? "http" : "https", host, project,
                     host.find("gitlab") != std::string_view::npos ? "/-" : "");
}

}  // namespace

CommitLinks::CommitLinks(std::string_view files_url, std::string_view remote_url)
    : project_url_(files_url.empty() ? page_of_remote(remote_url)
                                     : std::string(without_end(files_url, "/blob"))) {}

std::string CommitLinks::address_of(const std::string& commit) const {
  return project_url_.empty() || !is_commit_id(commit) ? "" : project_url_ + "/commit/" + commit;
}

doc::Text CommitLinks::to(const std::string& commit) const {
  return doc::link(address_of(commit), short_id(commit));
}

}  // namespace perfgate
