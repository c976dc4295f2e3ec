#include "reporters/document/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <vector>

#include "framework/base/text.hpp"
#include "framework/base/workflow_commands.hpp"

// Rows become text one by one: a document tree would take several times the table's memory.

namespace perfgate::doc {
namespace {

std::string json_string(std::string_view value) {
  constexpr bool ensure_ascii = true;
  return inert_literal(nlohmann::json(valid_utf8(value)).dump(-1, ' ', ensure_ascii));
}

std::string json_member(std::string_view key, std::string_view value) {
  return fmt::format("{}: {}", json_string(key), value);
}

std::string json_object(const std::vector<std::string>& members) {
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::optional<std::string> json_value(const Cell& cell, const Column& column) {
  if (const auto* numbers = std::get_if<NamedNumbers>(&cell)) {
    std::vector<std::string> members;
    for (const auto& [name, value] : *numbers) {
      members.push_back(json_member(name, digits_of(value).value_or("null")));
    }
    return members.empty() ? std::nullopt : std::optional(json_object(members));
  }
  const std::optional<std::string> words = text_of(cell, column);
  return words ? json_string(*words) : digits_of(cell);
}

std::string json_row(const Row& row, const std::vector<Column>& columns) {
  std::vector<std::string> members;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Column& column = columns[i];
    if (const auto value = column.key.empty() ? std::nullopt : json_value(row[i], column)) {
      members.push_back(json_member(column.key, *value));
    }
  }
  return json_object(members);
}

std::string json_entry(const Row& row, const std::vector<Column>& columns) {
  return json_member(text_of(row[0], columns[0]).value_or(""),
                     json_value(row[1], columns[1]).value_or("null"));
}

}  // namespace

void append_json(std::string& json, const Table& table, JsonShape shape) {
  const bool is_mapping = shape == JsonShape::mapping;
  json += is_mapping ? "{" : "[";
  for (const Row& row : table.rows) {
    json += &row == table.rows.data() ? "\n    " : ",\n    ";
    json += is_mapping ? json_entry(row, table.columns) : json_row(row, table.columns);
  }
  json.append(table.rows.empty() ? "" : "\n  ").append(is_mapping ? "}" : "]");
}

}  // namespace perfgate::doc
