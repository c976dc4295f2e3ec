#pragma once

#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reporters/document/table.hpp"

/// What the reports of `perfgate stats` build. A view in a cell is of a literal or of the trace.
namespace perfgate::tables {

using doc::Cell;
using doc::Column;
using doc::Figure;
using doc::NamedNumbers;
using doc::Row;

template <typename Number>
Cell number(Number value) {
  return static_cast<double>(value);
}

inline Cell number(Nanos time) {
  return std::int64_t{time.count()};
}

template <typename Number>
Cell number(std::optional<Number> value) {
  return value ? number(*value) : Cell();
}

/// Empty for no text. What `value` views must outlive the table.
inline Cell text(std::string_view value) {
  return value.empty() ? Cell() : Cell(value);
}

/// Empty for a share of nothing.
Cell share(double part, double whole);

/// A column of names, which may be of any length.
Column name_column(std::string key, std::string_view heading,
                   std::string (*spell)(std::string_view) = nullptr);

/// Rows that a terminal shows under one title, without the columns that all of them leave empty.
struct Section {
  std::string_view title;
  /// What the reader must know to trust the figures.
  std::string note;
  /// Each has a cell for every column.
  std::vector<Row> rows;
};

/// Sections that share their columns.
struct Table {
  std::vector<Column> columns;
  /// At least one. JSON and CSV run their rows together.
  std::vector<Section> sections;
  /// Whether JSON has it as one object, from each row's first cell to its second.
  bool is_mapping = false;
};

/// A table of one section, whose rows are not copied.
Table table_of(std::vector<Column> columns, Section section);

/// The parts one after another.
template <typename Item>
std::vector<Item> joined(std::vector<Item> first, std::vector<Item> second) {
  first.reserve(first.size() + second.size());
  first.insert(first.end(), std::make_move_iterator(second.begin()),
               std::make_move_iterator(second.end()));
  return first;
}

}  // namespace perfgate::tables
