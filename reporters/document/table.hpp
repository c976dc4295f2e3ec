#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "framework/base/units.hpp"
#include "reporters/document/text.hpp"

namespace perfgate::doc {

/// A number, for programs and for sorting, with its own text for people.
struct Figure {
  double value = 0;
  Text text;
};

/// Numbers by name, in the order of their names, which differ from row to row. JSON has them as an
/// object, and CSV has a column KEY.NAME for each name in any row.
using NamedNumbers = std::vector<std::pair<std::string, double>>;

/// Empty where a value is unknown or undefined. Integers are for what a double would round, such as
/// timestamps. What a view is of outlives the table.
using Cell = std::variant<std::monostate, double, std::int64_t, Figure, std::string,
                          std::string_view, Text, NamedNumbers>;
using Row = std::vector<Cell>;

struct Column {
  /// Where a terminal shows it, from left to right. The other formats keep the columns' order.
  enum class Place {
    in_order,
    last,
    /// Last, and cut to fit the line.
    cut,
    /// Last, and continued on further lines.
    wrapped,
    /// Not a column for people, but a remark on the second that they see.
    below,
  };

  /// Its name in JSON and CSV, which leave it out if this is empty.
  std::string key;
  /// Its name for people, in lower case. They do not see a column that has only a key.
  std::string_view heading;
  /// Absent for text. Figures are aligned to the right.
  std::optional<Unit> unit;
  Place place = Place::in_order;
  /// Rewrites its strings, which is done only for the cells that are shown.
  std::string (*spell)(std::string_view) = nullptr;
  /// Whether a terminal draws an arrow from it to the next column.
  bool arrow = false;
  /// On a terminal, a wider cell keeps its first word, and the rest goes below the row.
  std::optional<std::size_t> widest;
};

/// Columns for people alone.
Column text_column(std::string_view heading, Column::Place place = Column::Place::in_order);
Column figure_column(std::string_view heading, Unit unit = Unit::number);
/// The figures that those of the next column are compared with.
Column baseline_column(Unit unit = Unit::number);

/// People see no column without any text, and so no table without rows.
struct Table {
  std::vector<Column> columns;
  /// Each has a cell for every column.
  std::vector<Row> rows;
  /// What its rows are, in one word: "kernels".
  std::string_view name;
  /// Whether a browser offers to sort and search them.
  bool searchable = false;
};

/// For renderers: a column as people see it.
struct ShownColumn : Column {
  /// Its place in a Row.
  std::size_t index = 0;
  std::vector<std::string> cells;
};

/// The columns that people see, with each cell as `render` writes it.
std::vector<ShownColumn> shown_columns(const Table& table,
                                       const std::function<std::string(const Text&)>& render);

/// The text of a cell as its column spells it; nothing for other cells.
std::optional<std::string> text_of(const Cell& cell, const Column& column);

/// A number in its base unit, with all its digits, and a whole one without a point or an exponent;
/// nothing for other cells, and for numbers that are not finite.
std::optional<std::string> digits_of(const Cell& cell);

}  // namespace perfgate::doc
