#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "reporters/forge/http.hpp"
#include "reporters/forge/target.hpp"

namespace perfgate {
class JsonField;
}

namespace perfgate::forge {

/// Takes a line of progress, which never holds the token.
using Say = std::function<void(std::string_view)>;

inline constexpr int k_most_retries = 3;

/// How long to wait after `response` before retry number `retry`, counted from 0. Nothing if asking
/// again would not help.
std::optional<std::chrono::seconds> retry_delay(const Response& response, int retry,
                                                std::chrono::system_clock::time_point now);

/// A forge's REST API. It sends nothing to any other server than the target's.
class Api {
 public:
  using Visit = std::function<void(const JsonField&)>;

  Api(Target target, Say say);

  /// Follows redirects.
  Response send_once(Request request) const;

  /// Also retries after rate limits and faults, and throws a PostingFailure if they last. A refusal
  /// is returned.
  Response send(const Request& request) const;

  /// Calls `visit` with the JSON of `response`. An Error from it is the forge's fault, and becomes
  /// a PostingFailure.
  void read(const Response& response, const Visit& visit) const;

  /// Reads what is at `url`, or throws a PostingFailure.
  Response get(const std::string& url, const Visit& visit) const;

  /// Reads each item on each page of a list.
  void for_each_item(std::string url, const Visit& visit) const;

  /// Waits before retry number `retry`, or throws if that is futile, one too many or too far off.
  void wait(const Request& request, const Response& response, int retry) const;

  /// Throws a PostingFailure with the forge's own message.
  [[noreturn]] void fail(const Request& request, const Response& response) const;

 private:
  std::string own_url(const std::string& link) const;

  Target target_;
  Say say_;
};

}  // namespace perfgate::forge
