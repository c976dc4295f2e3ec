#include "framework/model/budget.hpp"

#include <fmt/format.h>

#include "framework/base/names.hpp"

namespace perfgate {
namespace {

constexpr EnumNames<Scope::Kind, 7> k_scope_names{
    {"", "kernel", "range", "benchmark", "figure", "module", "slowest_rank"}};

}  // namespace

std::string to_string(const Place& place) {
  return place.line == 0 ? place.file
                         : fmt::format("{}:{}:{}", place.file, place.line, place.column);
}

std::string to_string(const Scope& scope) {
  return scope.has_glob() ? fmt::format("{}:{}", k_scope_names.of(scope.kind), scope.pattern)
                          : std::string(k_scope_names.of(scope.kind));
}

std::optional<Scope> parse_scope(std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto kind = k_scope_names.find(text.substr(0, colon));
  const bool has_glob = colon != std::string_view::npos;
  if (!kind || has_glob != Scope{*kind}.has_glob()) {
    return std::nullopt;
  }
  return Scope{*kind, std::string(has_glob ? text.substr(colon + 1) : "")};
}

std::string manner_of(const Budget& budget, Unit unit) {
  std::string text = budget.each ? " for each" : "";
  if (budget.scope.kind == Scope::Kind::figure) {
    text = budget.regex.empty() ? fmt::format(" from the key '{}'", budget.json_key)
                                : fmt::format(" from the regex '{}'", budget.regex);
  }
  if (budget.min_change > 0) {
    text += " with min_change " + format_allowance({budget.min_change, false}, unit);
  }
  return text;
}

std::string format_allowance(const Allowance& allowance, Unit unit) {
  const std::string text = allowance.relative ? format_relative(allowance.amount)
                                              : format_difference(allowance.amount, unit);
  return text.starts_with('+') ? text.substr(1) : text;
}

}  // namespace perfgate
