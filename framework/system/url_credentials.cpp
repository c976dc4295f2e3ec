#include "framework/system/url_credentials.hpp"

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/system/secrets.hpp"

namespace perfgate {
namespace {

constexpr std::string_view k_after_scheme = "://";
constexpr std::size_t k_shortest_url_token = 20;

/// What comes before the `@` of a URL that has lost its scheme; empty if there is none.
std::string_view user_info(std::string_view url) {
  const std::string_view authority = url.substr(0, url.find_first_of("/?#"));
  std::size_t end = authority.rfind('@');
  if (end == std::string_view::npos) {
    // People leave a slash in a password unescaped, so what is no port is taken for one's start.
    const std::size_t colon = authority.rfind(':');
    const bool no_port = colon != std::string_view::npos && !authority.starts_with('[') &&
                         authority.find('$') == std::string_view::npos &&
                         !parse_digits<unsigned short>(authority.substr(colon + 1));
    end = no_port ? url.find('@') : end;
  }
  // A container image is named as in docker://ubuntu:24.04@sha256:...
  return end == std::string_view::npos || url.substr(end).starts_with("@sha256:")
             ? std::string_view()
             : url.substr(0, end);
}

bool is_variable(std::string_view part) {
  constexpr std::string_view capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  return (part.starts_with("${") && part.find('}') == part.size() - 1) ||
         (part.starts_with('$') && part.find_first_not_of(capitals, 1) == std::string_view::npos);
}

bool is_secret_parameter(std::string_view name) {
  const std::string word = lower_case(name);
  return looks_secret(name) || word == "key" || word == "pwd" || word == "sig" ||
         word.ends_with("signature");
}

void add_credentials(std::string_view url, std::vector<std::string_view>& found) {
  const auto add = [&](std::string_view part) {
    if (!part.empty() && !is_variable(part)) {
      found.push_back(part);
    }
  };
  const std::string_view info = user_info(url);
  const std::string_view user = info.substr(0, info.find(':'));
  if (user.size() >= k_shortest_url_token) {
    add(user);
  }
  add(info.substr(std::min(user.size() + 1, info.size())));

  std::string_view rest = url.substr(info.size());
  for (std::size_t at = 0; (at = rest.find_first_of("?&;")) != std::string_view::npos;) {
    rest.remove_prefix(at + 1);
    const std::string_view parameter = rest.substr(0, rest.find_first_of("?&;#'"));
    const std::size_t equals = parameter.find('=');
    if (equals != std::string_view::npos && is_secret_parameter(parameter.substr(0, equals))) {
      add(parameter.substr(equals + 1));
    }
  }
}

}  // namespace

std::vector<std::string_view> url_credentials(std::string_view text) {
  std::vector<std::string_view> found;
  for (std::size_t at = 0; (at = text.find(k_after_scheme)) != std::string_view::npos;) {
    text.remove_prefix(at + k_after_scheme.size());
    const std::string_view before_next = text.substr(0, text.find(k_after_scheme));
    add_credentials(before_next.substr(0, before_next.find_first_of(" \t\r\n\"")), found);
  }
  return found;
}

std::string without_url_credentials(std::string_view text) {
  std::string result;
  const char* done = text.begin();
  for (const std::string_view credential : url_credentials(text)) {
    result.append(done, credential.begin()).append(k_hidden_credential);
    done = credential.end();
  }
  return result.append(done, text.end());
}

}  // namespace perfgate
