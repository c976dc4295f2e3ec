#include "reporters/forge/target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/formats/json.hpp"

namespace perfgate::forge {
namespace {

constexpr Platform k_github{
    .token_variable = "GITHUB_TOKEN",
    .token_header = "Authorization: Bearer ",
    .token_hint =
        "GITHUB_TOKEN needs the permission 'pull-requests: write'; for a fork, comment from a "
        "workflow_run job",
    .requests = "issues",
    .comments = "comments",
    .nested = false,
    .update_method = "PATCH",
    .author = "user",
    .user_name = "login",
    .job_author = "github-actions[bot]",
    .most_bytes = 65'000,
    .jobs_share_attempt = true};

constexpr Platform k_gitlab{
    .token_variable = "GITLAB_TOKEN",
    .token_header = "PRIVATE-TOKEN: ",
    .token_hint = "GITLAB_TOKEN must be an access token with the scope 'api', not CI_JOB_TOKEN",
    .requests = "merge_requests",
    .comments = "notes",
    .nested = true,
    .update_method = "PUT",
    .author = "author",
    .user_name = "username",
    .job_author = "",
    .most_bytes = 1'000'000,
    .jobs_share_attempt = false};

/// No forge issues a shorter one, and hiding a few letters everywhere would garble a report.
constexpr std::size_t k_shortest_token = 8;

std::string setting(const Variables& variables, std::string_view name,
                    std::string_view usual = {}) {
  const auto found = variables.find(name);
  const std::string_view value = found == variables.end() ? "" : trim(found->second);
  return std::string(value.empty() ? usual : value);
}

/// A value that goes into a URL or a header. Errors never quote it.
std::string word_setting(const Variables& variables, const char* name, const char* hint,
                         std::string_view usual = {}) {
  std::string value = setting(variables, name, usual);
  if (value.empty()) {
    throw Error(name, "this variable is not set", hint);
  }
  if (std::ranges::any_of(value, [](char c) { return c <= ' ' || c > '~'; })) {
    throw Error(name, "this variable holds a space or a character that it may not", hint);
  }
  return value;
}

bool is_plain_url(std::string_view url) {
  return (url.starts_with("https://") || url.starts_with("http://")) &&
         url.find_first_of("@?#<>") == std::string_view::npos;
}

std::string without_last_slashes(std::string url) {
  return url.erase(url.find_last_not_of('/') + 1);
}

std::string url_setting(const Variables& variables, const char* name, std::string_view usual = {}) {
  const char* const hint = "give a plain URL that starts with https://";
  std::string url = without_last_slashes(word_setting(variables, name, hint, usual));
  if (!is_plain_url(url)) {
    throw Error(name, "this is not the URL of a server", hint);
  }
  return url;
}

std::uint64_t number_setting(const Variables& variables, const char* name,
                             std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) {
  const std::optional<std::uint64_t> number =
      parse_digits<std::uint64_t>(setting(variables, name, "0"));
  if (!number || *number > most) {
    throw Error(name, "this variable is not a valid number", "leave it as the CI system sets it");
  }
  return *number;
}

void read_event(const JsonField& event, Target& target) {
  if (const auto pull = event.find("pull_request")) {
    target.number = (*pull)["number"].count();
    if (const auto head = pull->find("head")) {
      target.head_commit = (*head)["sha"].text();
    }
  } else if (const auto run = event.find("workflow_run")) {
    // The order is that of the run that measured, not of the one that posts for it.
    target.order = {static_cast<std::uint64_t>(std::clamp((*run)["id"].number(), 0.0, 9e18)),
                    static_cast<std::uint64_t>((*run)["run_attempt"].count())};
    target.head_commit = (*run)["head_sha"].text();
    target.head_repository = (*run)["head_repository"]["full_name"].text();
  }
}

Target github_target(const Variables& variables) {
  const std::string repository =
      word_setting(variables, "GITHUB_REPOSITORY",
                   "run this in GitHub Actions or GitLab CI, or set it to OWNER/NAME");
  Target target;
  target.api = url_setting(variables, "GITHUB_API_URL", "https://api.github.com");
  target.project = fmt::format("{}/repos/{}", target.api, repository);
  target.order = {number_setting(variables, "GITHUB_RUN_ID"),
                  number_setting(variables, "GITHUB_RUN_ATTEMPT")};
  if (const std::string file = setting(variables, "GITHUB_EVENT_PATH"); !file.empty()) {
    at_place(file, [&] { read_event(JsonField(parse_json(read_file(file))), target); });
  }
  if (target.order.run != 0) {
    target.run_url = fmt::format("{}/{}/actions/runs/{}",
                                 url_setting(variables, "GITHUB_SERVER_URL", "https://github.com"),
                                 repository, target.order.run);
  }
  return target;
}

Target gitlab_target(const Variables& variables) {
  Target target;
  target.api = url_setting(variables, "CI_API_V4_URL");
  // A fork's pipeline runs in another project than its merge request is in.
  const char* const name = setting(variables, "CI_MERGE_REQUEST_PROJECT_ID").empty()
                               ? "CI_PROJECT_ID"
                               : "CI_MERGE_REQUEST_PROJECT_ID";
  const std::string project = word_setting(variables, name, "set it to the project's number");
  target.project = fmt::format("{}/projects/{}", target.api, replace_all(project, "/", "%2F"));
  if (const std::uint64_t number =
          number_setting(variables, "CI_MERGE_REQUEST_IID", std::numeric_limits<int>::max())) {
    target.number = static_cast<int>(number);
    target.head_commit = setting(variables, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA");
  }
  target.order = {number_setting(variables, "CI_PIPELINE_ID"),
                  number_setting(variables, "CI_JOB_ID")};
  if (!setting(variables, "CI_PIPELINE_URL").empty()) {
    target.run_url = url_setting(variables, "CI_PIPELINE_URL");
  }
  return target;
}

}  // namespace

const Platform& platform_of(const Variables& variables) {
  return setting(variables, "CI_API_V4_URL").empty() ? k_github : k_gitlab;
}

Target find_target(const Variables& variables, std::optional<int> number) {
  const Platform& platform = platform_of(variables);
  Target target = &platform == &k_github ? github_target(variables) : gitlab_target(variables);
  target.platform = &platform;
  target.token = word_setting(variables, platform.token_variable, platform.token_hint);
  target.author = setting(variables, "PERFGATE_COMMENT_AUTHOR");
  target.files_url = files_url_of(variables);
  target.number = number ? number : target.number;
  if (!target.number && target.head_commit.empty()) {
    throw Error("", "this job does not belong to a pull or merge request", "name one with --pr N");
  }
  return target;
}

std::string files_url_of(const Variables& variables) {
  std::string url;
  if (&platform_of(variables) == &k_gitlab) {
    url = without_last_slashes(setting(variables, "CI_PROJECT_URL")) + "/-/blob";
  } else if (const std::string name = setting(variables, "GITHUB_REPOSITORY"); !name.empty()) {
    url = fmt::format(
        "{}/{}/blob",
        without_last_slashes(setting(variables, "GITHUB_SERVER_URL", "https://github.com")), name);
  }
  return is_plain_url(url) ? url : "";
}

std::string token_of(const Variables& variables) {
  return setting(variables, platform_of(variables).token_variable);
}

std::string without_token(std::string_view text, std::string_view token) {
  return token.size() < k_shortest_token ? std::string(text) : replace_all(text, token, "***");
}

}  // namespace perfgate::forge
