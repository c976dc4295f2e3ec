#pragma once

#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "framework/base/units.hpp"

/// What reports build and renderers format.
namespace perfgate::tables {

/// A number with its own text for people, in a column whose unit differs from row to row.
struct Figure {
  double value = 0;
  std::string text;
};

/// Numbers by name, in the order of their names, which differ from row to row. JSON has them as an
/// object, and CSV has a column KEY.NAME for each name in any row.
using NamedNumbers = std::vector<std::pair<std::string_view, double>>;

/// Empty where a value is unknown or undefined. Integers are for what a double would round, such as
/// timestamps. A view is of a literal or of the trace, which outlives the table.
using Cell = std::variant<std::monostate, double, std::int64_t, Figure, std::string,
                          std::string_view, NamedNumbers>;
using Row = std::vector<Cell>;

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

struct Column {
  /// Where a terminal shows it. JSON and CSV keep the columns' order.
  enum class Place {
    in_order,
    /// After the others, and cut to fit.
    last,
    /// On lines below its row.
    below,
  };

  /// Its name in JSON and CSV, which leave it out if this is empty.
  std::string key;
  /// Its name on a terminal, which leaves it out if this is empty.
  std::string_view heading;
  /// Absent for text.
  std::optional<Unit> unit;
  Place place = Place::in_order;
  /// Rewrites its text, which is done only for the cells that are shown.
  std::string (*spell)(std::string_view) = nullptr;
};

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

struct Table {
  std::vector<Column> columns;
  /// At least one. JSON and CSV run their rows together.
  std::vector<Section> sections;
  /// Whether JSON has it as one object, from each row's first cell to its second.
  bool is_mapping = false;
};

/// A table of one section, whose rows are not copied.
Table table_of(std::vector<Column> columns, Section section);

/// The text of a cell as its column spells it; nothing for other cells.
std::optional<std::string> text_of(const Cell& cell, const Column& column);

/// A number in its base unit, with all its digits, and a whole one without a point or an exponent;
/// nothing for other cells, and for numbers that are not finite.
std::optional<std::string> digits_of(const Cell& cell);

/// The parts one after another.
template <typename Item>
std::vector<Item> joined(std::vector<Item> first, std::vector<Item> second) {
  first.reserve(first.size() + second.size());
  first.insert(first.end(), std::make_move_iterator(second.begin()),
               std::make_move_iterator(second.end()));
  return first;
}

}  // namespace perfgate::tables
