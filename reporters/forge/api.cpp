#include "reporters/forge/api.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/formats/json.hpp"

namespace perfgate::forge {
namespace {

using std::chrono::seconds;

constexpr seconds k_longest_wait{300};
constexpr int k_most_redirects = 5;
constexpr int k_most_pages = 500;

std::optional<seconds> seconds_in(const Response& response, const std::string& header) {
  const std::optional<std::uint64_t> number = parse_digits<std::uint64_t>(response.header(header));
  return number ? std::optional(seconds(std::min(*number, std::uint64_t{1} << 40))) : std::nullopt;
}

bool is_rate_limit(const Response& response) {
  return response.status == 429 ||
         (response.status == 403 &&
          (!response.header("retry-after").empty() ||
           response.header("x-ratelimit-remaining") == "0" ||
           lower_case(response.body).find("rate limit") != std::string::npos));
}

bool is_redirect(const Response& response) {
  return response.status / 100 == 3 && !response.header("location").empty();
}

/// From `<URL>; rel="next", <URL>; rel="last"`; empty on the last page.
std::string next_link(const Response& response) {
  const std::string links = response.header("link");
  for (const std::string_view link : split(links, '<')) {
    const std::size_t end = link.find('>');
    if (link.find("rel=\"next\"", end) != std::string_view::npos) {
      return std::string(link.substr(0, end));
    }
  }
  return "";
}

std::string message_of(const Response& response) {
  try {
    return JsonField(parse_json(response.body))["message"].text();
  } catch (const Error&) {
    return response.body;
  }
}

}  // namespace

std::optional<seconds> retry_delay(const Response& response, int retry,
                                   std::chrono::system_clock::time_point now) {
  if (!is_rate_limit(response) && !response.transient()) {
    return std::nullopt;
  }
  if (const std::optional<seconds> asked = seconds_in(response, "retry-after")) {
    return asked;
  }
  if (response.transient()) {
    return seconds(1 << retry);
  }
  for (const std::string prefix : {"x-ratelimit-", "ratelimit-"}) {
    const std::optional<seconds> reset = seconds_in(response, prefix + "reset");
    if (reset && response.header(prefix + "remaining") == "0") {
      return std::max(seconds(1), *reset - std::chrono::floor<seconds>(now.time_since_epoch()));
    }
  }
  return seconds(60 << retry);
}

Api::Api(Target target, Say say) : target_(std::move(target)), say_(std::move(say)) {}

Response Api::send_once(Request request) const {
  const std::vector<std::string> headers{
      target_.token_header + target_.token, "Accept: application/json",
      "Content-Type: application/json", "User-Agent: perfgate", "Expect:"};
  for (int redirects = 0;; ++redirects) {
    Response response = http_exchange(request, headers);
    if (!is_redirect(response) || redirects == k_most_redirects) {
      return response;
    }
    request.url = own_url(response.header("location"));
  }
}

Response Api::send(const Request& request) const {
  for (int retry = 0;; ++retry) {
    Response response = send_once(request);
    if (!is_rate_limit(response) && !response.transient()) {
      return response;
    }
    wait(request, response, retry);
  }
}

void Api::read(const Response& response, const Visit& visit) const {
  try {
    visit(JsonField(parse_json(response.body)));
  } catch (const Error& error) {
    throw PostingFailure(target_.api, "the answer is not the API's: " + error.cause(),
                         "check GITHUB_API_URL or CI_API_V4_URL");
  }
}

Response Api::get(const std::string& url, const Visit& visit) const {
  const Request request{"GET", url};
  Response response = send(request);
  if (!response.ok()) {
    fail(request, response);
  }
  read(response, visit);
  return response;
}

void Api::for_each_item(std::string url, const Visit& visit) const {
  for (int page = 0; page < k_most_pages; ++page) {
    const std::string next = next_link(
        get(url, [&](const JsonField& list) { std::ranges::for_each(list.items(), visit); }));
    if (next.empty()) {
      return;
    }
    url = own_url(next);
  }
  throw PostingFailure(target_.project, fmt::format("a list has over {} pages", k_most_pages));
}

void Api::wait(const Request& request, const Response& response, int retry) const {
  const auto delay = retry_delay(response, retry, std::chrono::system_clock::now());
  if (!delay || retry >= k_most_retries || *delay > k_longest_wait) {
    fail(request, response);
  }
  say_(fmt::format("{}; trying again in {} s",
                   is_rate_limit(response) ? "the rate limit is reached" : "the request failed",
                   delay->count()));
  std::this_thread::sleep_for(*delay);
}

void Api::fail(const Request& request, const Response& response) const {
  std::string hint;
  if (is_rate_limit(response)) {
    hint = "the rate limit outlasts what perfgate waits; run this step again later";
  } else if (response.transient()) {
    hint = "check that the server can be reached, and run this step again";
  } else if (response.status == 401 || response.status == 403) {
    hint = target_.platform->token_hint;
  } else if (response.status == 404) {
    hint = "check the repository and the request's number, and that the token can see them";
  }
  const std::string message =
      ellipsize(printable(without_token(message_of(response), target_.token)), 200);
  throw PostingFailure(without_token(request.method + " " + request.url, target_.token),
                       response.status == 0 ? "no answer: " + message
                                            : fmt::format("HTTP {}: {}", response.status, message),
                       hint);
}

std::string Api::own_url(const std::string& link) const {
  const std::string origin =
      target_.api.substr(0, target_.api.find('/', target_.api.find("//") + 2));
  if (link.starts_with('/') && !link.starts_with("//")) {
    return origin + link;
  }
  if (!lower_case(link).starts_with(lower_case(origin) + "/")) {
    throw PostingFailure(origin,
                         "the server points to another, which must not get the token: " +
                             ellipsize(printable(without_token(link, target_.token)), 200),
                         "if the server has moved, correct GITHUB_API_URL or CI_API_V4_URL");
  }
  return link;
}

}  // namespace perfgate::forge
