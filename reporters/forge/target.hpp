#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "framework/system/process.hpp"
#include "reporters/forge/comment.hpp"

namespace perfgate::forge {

/// What differs between forges.
struct Platform {
  const char* token_variable;
  /// A header, up to the token.
  const char* token_header;
  const char* token_hint;
  /// Paths under the project: "issues" and "comments".
  const char* requests;
  const char* comments;
  /// Whether a comment's own path has the request's number in it.
  bool nested;
  const char* update_method;
  /// The fields that hold a comment's author, and a user's name.
  const char* author;
  const char* user_name;
  /// Who a token posts as if it may not ask; empty if all may.
  const char* job_author;
  std::size_t most_bytes;
  /// The variable that names the job.
  const char* job_variable;
};

/// GitLab in one of its jobs, and otherwise GitHub.
const Platform& platform_of(const Variables& variables);

/// Where comments go, and on whose behalf.
struct Target {
  const Platform* platform = nullptr;
  /// URLs without a slash at the end.
  std::string api;
  std::string project;
  std::string token;
  std::string token_header;
  /// The token's user, if the environment names it.
  std::string author;
  /// The pull or merge request. If it is absent, it is the open one from `head_repository` that
  /// has the origin's head commit, or on GitLab, `head_branch`.
  std::optional<int> number;
  std::string head_repository;
  std::string head_branch;
  Origin origin;
  /// How long after a write to look whether another job's has replaced it.
  std::chrono::milliseconds settling_time{};
};

/// For `read`, GitLab's job token will do.
enum class Access { read, write };

/// From a CI job's environment; `number` overrides it. Throws an Error that names what is missing.
Target find_target(const Variables& variables, std::optional<int> number, Access access);

/// Where the job's forge shows the project's files, up to the commit; empty if that is not known.
std::string files_url_of(const Variables& variables);

/// `text` as one part of a URL's path or query.
std::string url_component(std::string_view text);

/// The platform's token; empty if it is not set.
std::string token_of(const Variables& variables);

/// `text` with stars in place of `token`.
std::string without_token(std::string_view text, std::string_view token);

}  // namespace perfgate::forge
