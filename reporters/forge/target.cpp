#include "reporters/forge/target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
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
    .job_variable = "GITHUB_JOB"};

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
    .job_variable = "CI_JOB_NAME"};

/// No forge issues a shorter one, and hiding a few letters everywhere would garble a report.
constexpr std::size_t k_shortest_token = 8;
constexpr std::uint64_t k_longest_settling_ms = 600'000;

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
                             std::uint64_t most = std::numeric_limits<std::uint64_t>::max(),
                             std::string_view usual = "0") {
  const std::optional<std::uint64_t> number =
      parse_digits<std::uint64_t>(setting(variables, name, usual));
  if (!number || *number > most) {
    throw Error(name, "this variable is not a valid number",
                "give digits alone, or leave it unset");
  }
  return *number;
}

void read_event(const JsonField& event, Target& target) {
  if (const auto pull = event.find("pull_request")) {
    target.number = (*pull)["number"].count();
    if (const auto head = pull->find("head")) {
      target.origin.head_commit = (*head)["sha"].text();
    }
  } else if (const auto run = event.find("workflow_run")) {
    // The order is that of the run that measured, not of the one that posts for it.
    target.origin.order = {static_cast<std::uint64_t>(std::clamp((*run)["id"].number(), 0.0, 9e18)),
                           static_cast<std::uint64_t>((*run)["run_attempt"].count())};
    target.origin.head_commit = (*run)["head_sha"].text();
    target.head_repository = (*run)["head_repository"]["full_name"].text();
  } else if (const auto group = event.find("merge_group")) {
    // Only the name of its branch tells: "gh-readonly-queue/main/pr-12-BASE".
    const std::string ref = (*group)["head_ref"].text();
    const std::vector<std::string_view> words = split(split(ref, '/').back(), '-');
    if (words.size() > 1 && words[0] == "pr") {
      target.number = parse_digits<int>(words[1]);
    }
  }
}

Target github_target(const Variables& variables) {
  const std::string repository =
      word_setting(variables, "GITHUB_REPOSITORY",
                   "run this in GitHub Actions or GitLab CI, or set it to OWNER/NAME");
  Target target;
  target.api = url_setting(variables, "GITHUB_API_URL", "https://api.github.com");
  target.project = fmt::format("{}/repos/{}", target.api, repository);
  target.origin.order = {number_setting(variables, "GITHUB_RUN_ID"),
                         number_setting(variables, "GITHUB_RUN_ATTEMPT")};
  if (const std::string file = setting(variables, "GITHUB_EVENT_PATH"); !file.empty()) {
    at_place(file, [&] { read_event(JsonField(parse_json(read_file(file))), target); });
  }
  if (target.origin.order.run != 0) {
    target.origin.run_url = fmt::format(
        "{}/{}/actions/runs/{}", url_setting(variables, "GITHUB_SERVER_URL", "https://github.com"),
        repository, target.origin.order.run);
  }
  return target;
}

Target gitlab_target(const Variables& variables, bool has_number) {
  Target target;
  target.api = url_setting(variables, "CI_API_V4_URL");
  // A fork's pipeline runs in another project than its merge request is in.
  const char* const name = setting(variables, "CI_MERGE_REQUEST_PROJECT_ID").empty()
                               ? "CI_PROJECT_ID"
                               : "CI_MERGE_REQUEST_PROJECT_ID";
  std::string project = word_setting(variables, name, "set it to the project's number");
  if (const std::uint64_t number =
          number_setting(variables, "CI_MERGE_REQUEST_IID", std::numeric_limits<int>::max())) {
    target.number = static_cast<int>(number);
    // Only a pipeline that is not on that commit sets this.
    target.origin.head_commit = setting(variables, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA");
  } else if (!has_number) {
    target.head_repository = project;
    target.head_branch = setting(variables, "CI_COMMIT_BRANCH");
    // "group/name!12,group/name!7", the newest first.
    const std::string open = setting(variables, "CI_OPEN_MERGE_REQUESTS");
    if (const auto parts = split(split(open, ',').front(), '!'); parts.size() == 2) {
      project = parts[0];
      target.number = parse_digits<int>(parts[1]);
    }
  }
  target.project =
      fmt::format("{}/projects/{}", target.api, url_component(replace_all(project, "%2F", "/")));
  target.origin.order = {number_setting(variables, "CI_PIPELINE_ID"),
                         number_setting(variables, "CI_JOB_ID")};
  if (!setting(variables, "CI_PIPELINE_URL").empty()) {
    target.origin.run_url = url_setting(variables, "CI_PIPELINE_URL");
  }
  return target;
}

}  // namespace

const Platform& platform_of(const Variables& variables) {
  return setting(variables, "CI_API_V4_URL").empty() ? k_github : k_gitlab;
}

Target find_target(const Variables& variables, std::optional<int> number, Access access) {
  const Platform& platform = platform_of(variables);
  Target target = &platform == &k_github ? github_target(variables)
                                         : gitlab_target(variables, number.has_value());
  target.platform = &platform;
  const bool as_job = access == Access::read && token_of(variables).empty() &&
                      !setting(variables, "CI_JOB_TOKEN").empty() && &platform == &k_gitlab;
  target.token = word_setting(variables, as_job ? "CI_JOB_TOKEN" : platform.token_variable,
                              platform.token_hint);
  target.token_header = as_job ? "JOB-TOKEN: " : platform.token_header;
  target.author = setting(variables, "PERFGATE_COMMENT_AUTHOR");
  target.settling_time = std::chrono::milliseconds(
      number_setting(variables, "PERFGATE_COMMENT_WAIT_MS", k_longest_settling_ms, "5000"));
  target.origin.gate = setting(variables, platform.job_variable);
  target.origin.files_url = files_url_of(variables);
  target.number = number ? number : target.number;
  if (!target.number && target.origin.head_commit.empty() && target.head_branch.empty()) {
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

std::string url_component(std::string_view text) {
  std::string encoded;
  for (const unsigned char c : text) {
    const bool is_plain = std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
    encoded += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return encoded;
}

std::string token_of(const Variables& variables) {
  return setting(variables, platform_of(variables).token_variable);
}

std::string without_token(std::string_view text, std::string_view token) {
  return token.size() < k_shortest_token ? std::string(text) : replace_all(text, token, "***");
}

}  // namespace perfgate::forge
