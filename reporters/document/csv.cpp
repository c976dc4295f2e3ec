#include "reporters/document/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/base/workflow_commands.hpp"

namespace perfgate::doc {
namespace {

bool starts_like_a_formula(std::string_view value) {
  return value.substr(0, 1).find_first_of("=+-@\t\r") == 0;
}

/// A table's column, or one name in a column of NamedNumbers.
struct CsvColumn {
  std::size_t index = 0;
  std::optional<std::string_view> name;
};

/// Nothing unless the column at `index` holds NamedNumbers.
std::optional<std::set<std::string_view>> names_in(const Table& table, std::size_t index) {
  std::optional<std::set<std::string_view>> names;
  for (const Row& row : table.rows) {
    if (const auto* numbers = std::get_if<NamedNumbers>(&row[index])) {
      std::set<std::string_view>& all = names ? *names : names.emplace();
      for (const auto& [name, value] : *numbers) {
        all.insert(name);
      }
    }
  }
  return names;
}

std::vector<CsvColumn> csv_columns(const Table& table) {
  std::vector<CsvColumn> columns;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    if (const auto names = names_in(table, index)) {
      for (const std::string_view name : *names) {
        columns.push_back({index, name});
      }
    } else if (!table.columns[index].key.empty()) {
      columns.push_back({index});
    }
  }
  return columns;
}

std::string csv_value(const Cell& cell, const Column& column,
                      std::optional<std::string_view> name) {
  if (const auto* numbers = std::get_if<NamedNumbers>(&cell)) {
    const auto found =
        std::ranges::lower_bound(*numbers, *name, {}, &NamedNumbers::value_type::first);
    return found == numbers->end() || found->first != name ? ""
                                                           : digits_of(found->second).value_or("");
  }
  const std::optional<std::string> words = text_of(cell, column);
  return words ? csv_field(*words) : digits_of(cell).value_or("");
}

template <typename Field>
std::string csv_line(const std::vector<CsvColumn>& columns, Field field_of) {
  std::vector<std::string> fields(columns.size());
  std::ranges::transform(columns, fields.begin(), field_of);
  // These tables go to standard output, and so perhaps to a CI log.
  return without_workflow_commands(fmt::format("{}{}", fmt::join(fields, ","), k_csv_line_end));
}

}  // namespace

std::string csv_field(std::string_view value) {
  std::string field = printable(value);
  // Dropping an escape sequence can uncover a formula.
  if (starts_like_a_formula(value) || starts_like_a_formula(field)) {
    field.insert(0, 1, '\'');
  }
  return field.find_first_of(",\"\n") == std::string::npos
             ? field
             : fmt::format("\"{}\"", replace_all(field, "\"", "\"\""));
}

void append_csv(std::string& csv, const Table& table) {
  const std::vector<CsvColumn> columns = csv_columns(table);
  csv += csv_line(columns, [&](const CsvColumn& column) {
    const std::string& key = table.columns[column.index].key;
    return csv_field(column.name ? fmt::format("{}.{}", key, *column.name) : key);
  });
  for (const Row& row : table.rows) {
    csv += csv_line(columns, [&](const CsvColumn& column) {
      return csv_value(row[column.index], table.columns[column.index], column.name);
    });
  }
}

}  // namespace perfgate::doc
