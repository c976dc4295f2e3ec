#include "framework/suite/expander.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/system/url_credentials.hpp"

namespace perfgate::suite_file {
namespace {

constexpr std::size_t k_max_suite_size = std::size_t{64} * 1024 * 1024;
constexpr int k_max_nesting = 16;
/// Linux starts no program with a longer argument or variable.
constexpr std::size_t k_max_value_size = std::size_t{128} * 1024;
constexpr std::size_t k_max_variable_name_size = 200;
constexpr auto k_reference_hint =
    "write ${NAME} or ${NAME:-default}; to pass ${ on to the shell, write $${";

bool is_identifier(std::string_view name) {
  return !name.empty() && (name[0] < '0' || name[0] > '9') &&
         lower_case(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") ==
             std::string::npos;
}

/// The index of the brace that closes the first one in `text`.
std::optional<std::size_t> closing_brace(std::string_view text) {
  int open = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    open += text[at] == '{' ? 1 : 0;
    if (text[at] == '}' && --open == 0) {
      return at;
    }
  }
  return std::nullopt;
}

}  // namespace

void SuiteSize::add(std::size_t bytes, const Place& place) {
  bytes_ += bytes;
  if (bytes_ > k_max_suite_size) {
    fail(place,
         "this takes the suite beyond 64 MiB, with defaults, matrices and variables written out",
         "move long text into a script, or split the suite");
  }
}

Expander::Expander(const Variables& matrix, const Variables& environment, SuiteSize& size)
    : matrix_(&matrix),
      environment_(&environment),
      size_(&size),
      secrets_(Secrets(environment).for_names()) {}

Expander Expander::with_env(const std::map<std::string, Setting>& env) const {
  Expander result = *this;
  result.env_ = &env;
  return result;
}

Expansion Expander::expand(const Text& text) const {
  Expansion result;
  append(text.value, text.place, 0, result);
  return result;
}

Expansion Expander::expand_public(const Text& text) const {
  Expansion result = expand(text);
  if (result.value != result.shown) {
    fail(text.place, fmt::format("'{}' would put a secret in baselines and reports", result.shown),
         "use a variable that holds no token, key or password, and is not named like one");
  }
  return result;
}

void Expander::append(std::string_view text, const Place& place, int depth,
                      Expansion& result) const {
  if (depth > k_max_nesting) {
    fail(place, fmt::format("defaults are nested more than {} deep", k_max_nesting),
         "work the value out in a script, and pass it in one variable");
  }
  while (!text.empty()) {
    if (text.starts_with("${")) {
      const auto end = closing_brace(text);
      if (!end) {
        fail(place, "'${' is never closed", k_reference_hint);
      }
      append_reference(text.substr(2, *end - 2), place, depth, result);
      text.remove_prefix(*end + 1);
    } else {
      const bool escaped = text.starts_with("$${");
      const std::string_view literal = escaped ? "${" : text.substr(0, text.find('$', 1));
      result.value += literal;
      result.shown += literal;
      text.remove_prefix(escaped ? 3 : literal.size());
    }
    if (result.value.size() > k_max_value_size) {
      fail(place, "this is longer than 128 KiB, with its variables written out",
           "move long text into a script or a file");
    }
  }
}

void Expander::append_reference(std::string_view body, const Place& place, int depth,
                                Expansion& result) const {
  const std::size_t separator = body.find(":-");
  const std::string name(body.substr(0, separator));
  if (name.size() > k_max_variable_name_size) {
    fail(place,
         fmt::format("the variable name '{}' is longer than {} bytes", ellipsize(name, 40),
                     k_max_variable_name_size),
         k_reference_hint);
  }
  if (matrix_->contains(name)) {
    result.axes.insert(name);
  } else if (!is_identifier(name)) {
    fail(place, fmt::format("cannot expand '${{{}}}'", name), k_reference_hint);
  }

  const std::optional<Setting> found = find(name);
  size_->add(found ? std::max(found->value.size(), found->shown.size()) : 0, place);
  if (separator != std::string_view::npos && (!found || found->value.empty())) {
    Expansion fallback;
    append(body.substr(separator + 2), place, depth + 1, fallback);
    const bool hidden = looks_secret(name) && !matrix_->contains(name);
    result.value += fallback.value;
    result.shown += hidden ? fmt::format("${{{}}}", name) : fallback.shown;
    result.axes.merge(fallback.axes);
  } else if (found) {
    result.value += found->value;
    result.shown += found->shown;
  } else {
    fail(place, fmt::format("variable '{}' is not set", name), unset_hint(name));
  }
}

std::optional<Setting> Expander::find(const std::string& name) const {
  // A matrix value is part of the workload's name, so it is no secret whatever its axis is called.
  if (const auto axis = matrix_->find(name); axis != matrix_->end()) {
    return Setting{axis->second, axis->second};
  }
  std::optional<Setting> found;
  if (env_ != nullptr && env_->contains(name)) {
    found = env_->at(name);
  } else if (const auto variable = environment_->find(name); variable != environment_->end()) {
    found = Setting{variable->second, secrets_.masked(without_url_credentials(variable->second))};
  }
  if (found && looks_secret(name)) {
    found->shown = fmt::format("${{{}}}", name);
  }
  return found;
}

std::string Expander::unset_hint(const std::string& name) const {
  std::vector<std::string_view> known;
  const auto add_names = [&](const auto& variables) {
    for (const auto& variable : variables) {
      known.emplace_back(variable.first);
    }
  };
  add_names(*matrix_);
  if (env_ != nullptr) {
    add_names(*env_);
  }
  add_names(*environment_);

  const std::string remedy = fmt::format(
      "set it, give it a default as in ${{{0}:-value}}, or leave it to the shell as $${{{0}}}",
      name);
  // Without a near miss, `suggest` would list the whole environment.
  return near_miss(name, known) ? fmt::format("{} If not, {}", suggest(name, known), remedy)
                                : remedy;
}

}  // namespace perfgate::suite_file
