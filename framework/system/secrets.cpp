#include "framework/system/secrets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "framework/base/encodings.hpp"
#include "framework/base/text.hpp"
#include "framework/system/url_credentials.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_shortest_secret = 8;
constexpr std::size_t k_longest_plain_word = 10;
/// Where the base64 program and MIME break their lines.
constexpr std::size_t k_base64_line = 76;

constexpr auto k_forge_tokens = std::to_array<std::string_view>(
    {"GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN",
     "ACTIONS_RUNTIME_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "GITLAB_TOKEN", "CI_JOB_TOKEN",
     "CI_REGISTRY_PASSWORD", "CI_DEPENDENCY_PROXY_PASSWORD", "CI_DEPLOY_PASSWORD",
     "CI_REPOSITORY_URL"});

bool is_forge_token(std::string_view name) {
  return std::ranges::count(k_forge_tokens, name) > 0;
}

bool is_existing_path(std::string_view value) {
  std::error_code ignored;
  return value.starts_with('/') && std::filesystem::exists(value, ignored);
}

bool is_plain_word(std::string_view value) {
  return value.size() <= k_longest_plain_word &&
         std::ranges::all_of(value, [](char c) { return c >= 'a' && c <= 'z'; });
}

/// `value`, and its spellings that resolving escapes does not undo.
std::vector<std::string> spellings_of(std::string_view value) {
  std::vector<std::string> spellings = base64_traces(value);
  const std::string base64 = to_base64(value);
  for (std::size_t at = 0; at < base64.size(); at += k_base64_line) {
    spellings.push_back(base64.substr(at, k_base64_line));
  }
  spellings.emplace_back(value);
  // As in a form, and as a shell quotes it.
  spellings.push_back(replace_all(value, " ", "+"));
  spellings.push_back(replace_all(value, "'", R"('\'')"));
  const std::string lines = replace_all(value, "\r", "\n");
  for (const std::string_view line : split(lines, '\n')) {
    spellings.emplace_back(trim(line));
  }
  return spellings;
}

}  // namespace

bool looks_secret(std::string_view name) {
  // Endings, because some names run their words together: PGPASSWORD.
  static constexpr auto endings =
      std::to_array<std::string_view>({"token", "secret", "secrets", "password", "passwd",
                                       "passphrase", "credential", "credentials", "apikey"});
  const std::string words = fmt::format("-{}-", slug(name));
  const auto has = [&](const std::string& part, std::size_t from = 0) {
    return words.find(part, from) != std::string::npos;
  };
  return is_forge_token(name) || has("-auth-") || has("-key-", 1) ||
         std::ranges::any_of(endings, [&](auto ending) { return has(std::string(ending) + "-"); });
}

Variables without_forge_tokens(Variables variables) {
  Secrets tokens{Variables()};
  for (const auto& [name, value] : variables) {
    if (is_forge_token(name)) {
      tokens.add(name, value);
    }
  }
  std::erase_if(variables, [&](const auto& variable) {
    return is_forge_token(variable.first) || tokens.occur_in(variable.second);
  });
  return variables;
}

Secrets::Secrets(const Variables& variables) {
  for (const auto& [name, value] : variables) {
    add(name, value);
  }
}

void Secrets::add(std::string_view name, std::string_view value) {
  value = trim(value);
  const std::string variable = fmt::format("${{{}}}", name);
  if (looks_secret(name) && !is_existing_path(value)) {
    add_spellings(value, variable);
  }
  for (const std::string_view credential : url_credentials(value)) {
    if (!name.empty()) {
      secrets_.emplace(value, Secret{variable, true});
    }
    // Masking each "postgres" of postgres://postgres:postgres@host would only give it away.
    if (!is_plain_word(credential) || value.find(credential) == value.rfind(credential)) {
      add_spellings(credential, std::string(k_hidden_credential));
      add_spellings(without_percent_escapes(credential).text, std::string(k_hidden_credential));
    }
  }
}

Secrets Secrets::for_names(std::string_view published) const {
  Secrets rest = *this;
  std::erase_if(rest.secrets_, [&](const auto& secret) {
    return is_plain_word(secret.first) || published.find(secret.first) != std::string_view::npos;
  });
  return rest;
}

bool Secrets::occur_in(std::string_view text) const {
  return !find(text, Search::added).empty();
}

std::string Secrets::masked(std::string_view text) const {
  std::vector<Occurrence> found = find(text, Search::all);
  // One may hold another, so the longest of those that start together names them.
  std::ranges::stable_sort(found, [](const Occurrence& a, const Occurrence& b) {
    return a.start != b.start ? a.start < b.start : a.end > b.end;
  });
  std::string result;
  std::size_t done = 0;
  for (const auto& [start, end, stand_in] : found) {
    if (start >= done) {
      result.append(text.substr(done, start - done)).append(stand_in);
    }
    done = std::max(done, end);
  }
  return result.append(text.substr(done));
}

std::string Secrets::struck(std::string_view text) const {
  std::string result(text);
  for (const auto& [start, end, stand_in] : find(text, Search::parts)) {
    result.replace(start, end - start, end - start, '*');
  }
  return result;
}

void Secrets::add_spellings(std::string_view value, const std::string& stand_in) {
  if (value.size() < k_shortest_secret) {
    return;
  }
  for (const std::string& spelling : spellings_of(value)) {
    if (spelling.size() >= k_shortest_secret) {
      // A variable's name says more than stars, whichever was added first.
      Secret& secret = secrets_[spelling];
      if (!secret.stand_in.starts_with('$') || secret.is_url) {
        secret = {stand_in};
      }
    }
  }
}

std::vector<Secrets::Occurrence> Secrets::find_verbatim(std::string_view text,
                                                        Search search) const {
  std::vector<Occurrence> found;
  for (const auto& [spelling, secret] : secrets_) {
    if (secret.is_url && search == Search::parts) {
      continue;
    }
    for (std::size_t at = text.find(spelling); at != std::string_view::npos;
         at = text.find(spelling, at + spelling.size())) {
      found.push_back({at, at + spelling.size(), secret.stand_in});
    }
  }
  if (search != Search::added) {
    for (const std::string_view credential : url_credentials(text)) {
      const auto start = static_cast<std::size_t>(credential.data() - text.data());
      found.push_back({start, start + credential.size(), k_hidden_credential});
    }
  }
  return found;
}

std::vector<Secrets::Occurrence> Secrets::find(std::string_view text, Search search) const {
  std::vector<Occurrence> found = find_verbatim(text, search);
  const auto find_in = [&](const Unescaped& plain) {
    for (const auto& [start, end, stand_in] : find_verbatim(plain.text, search)) {
      found.push_back({plain.origins[start], plain.origins[end], stand_in});
    }
  };
  if (text.find('%') != std::string_view::npos) {
    find_in(without_percent_escapes(text));
  }
  if (text.find('\\') != std::string_view::npos) {
    find_in(without_backslash_escapes(text));
  }
  return found;
}

}  // namespace perfgate
