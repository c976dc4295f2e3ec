#include "framework/suite/entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace perfgate::suite_file {
namespace {

Place place_of(const toml::source_region& region) {
  return {region.path ? *region.path : "", static_cast<int>(region.begin.line),
          static_cast<int>(region.begin.column)};
}

std::string_view type_name(const toml::node& node) {
  switch (node.type()) {
    case toml::node_type::table: return "a table";
    case toml::node_type::array: return "an array";
    case toml::node_type::string: return "a string";
    case toml::node_type::integer: return "a number";
    case toml::node_type::floating_point: return "a decimal number";
    case toml::node_type::boolean: return "a boolean";
    default: return "a date or time";
  }
}

/// Keeps the point of "1.0", which tells many programs that the value is not an integer.
std::string spell_decimal(double number) {
  const std::string text = fmt::format("{}", number);
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

}  // namespace

Entry::Entry(const toml::table& document) : Entry("", document.source(), document) {}

Entry::Entry(std::string key, const toml::source_region& key_region, const toml::node& node)
    : key_(std::move(key)), key_region_(&key_region), node_(&node) {}

Place Entry::key_place() const {
  return place_of(*key_region_);
}

Place Entry::value_place() const {
  return place_of(node_->source());
}

std::vector<Entry> Entry::entries(std::string_view hint) const {
  if (!node_->is_table()) {
    wrong_type("a table", hint);
  }
  std::vector<Entry> result;
  for (const auto& [key, value] : *node_->as_table()) {
    result.push_back({std::string(key.str()), key.source(), value});
  }
  std::ranges::sort(result, [](const Entry& a, const Entry& b) {
    return a.key_region_->begin < b.key_region_->begin;
  });
  return result;
}

std::vector<Entry> Entry::elements(std::string_view hint) const {
  if (!node_->is_array()) {
    wrong_type("an array", hint);
  }
  std::vector<Entry> result;
  for (const toml::node& element : *node_->as_array()) {
    result.push_back({key_, element.source(), element});
  }
  return result;
}

Text Entry::text(std::string_view hint) const {
  if (!node_->is_string()) {
    wrong_type("a string", hint);
  }
  const std::string& value = node_->as_string()->get();
  if (value.find('\0') != std::string::npos) {
    fail(value_place(), fmt::format("'{}' holds a NUL character", key_),
         "remove it: no path, argument or variable can hold one");
  }
  return {value, value_place()};
}

Text Entry::word(std::string_view hint) const {
  if (const auto* whole = node_->as_integer()) {
    return {std::to_string(whole->get()), value_place()};
  }
  if (const auto* decimal = node_->as_floating_point()) {
    return {spell_decimal(decimal->get()), value_place()};
  }
  if (const auto* flag = node_->as_boolean()) {
    return {flag->get() ? "true" : "false", value_place()};
  }
  if (!node_->is_string()) {
    fail(value_place(),
         fmt::format("'{}' holds {} where a string, number or boolean belongs", key_,
                     type_name(*node_)),
         std::string(hint));
  }
  return text(hint);
}

bool Entry::boolean(std::string_view hint) const {
  if (!node_->is_boolean()) {
    wrong_type("true or false", hint);
  }
  return node_->as_boolean()->get();
}

int Entry::integer(int low, int high, std::string_view hint) const {
  if (!node_->is_integer()) {
    wrong_type("a whole number", hint);
  }
  const auto value = node_->as_integer()->get();
  if (value < low || value > high) {
    fail(value_place(), fmt::format("'{}' must be from {} to {}, not {}", key_, low, high, value),
         std::string(hint));
  }
  return static_cast<int>(value);
}

Quantity Entry::quantity(std::string_view hint) const {
  if (!node_->is_number() && !node_->is_string()) {
    wrong_type("a number or a string", hint);
  }
  const Text written = word(hint);
  return parse_at(written.place, [&] { return parse_quantity(written.value); });
}

void Entry::wrong_type(std::string_view wanted, std::string_view hint) const {
  fail(value_place(), fmt::format("'{}' must be {}, not {}", key_, wanted, type_name(*node_)),
       std::string(hint));
}

}  // namespace perfgate::suite_file
