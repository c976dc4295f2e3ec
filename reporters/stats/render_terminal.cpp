#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "framework/base/text.hpp"
#include "reporters/stats/render.hpp"
#include "reporters/text_table.hpp"

namespace perfgate::tables {
namespace {

constexpr std::size_t k_line_width = 120;
constexpr std::size_t k_column_gap = 2;
/// Names get this much between them, even if the line then runs over.
constexpr std::size_t k_least_for_names = 32;
constexpr std::size_t k_remark_width = 100;

/// One column of a section, as text.
struct ShownColumn {
  const Column* column = nullptr;
  std::vector<std::string> cells;
  std::size_t width = 0;
};

std::string shown_text(const Cell& cell, const Column& column) {
  if (const auto* figure = std::get_if<Figure>(&cell)) {
    return one_line(figure->text);
  }
  if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
    return format_value(static_cast<double>(*integer), column.unit.value_or(Unit::count));
  }
  if (const auto* value = std::get_if<double>(&cell)) {
    return format_value(*value, column.unit.value_or(Unit::number));
  }
  return line_start(text_of(cell, column).value_or(""));
}

/// The columns at `place` that have anything to show.
std::vector<ShownColumn> columns_at(Column::Place place, const std::vector<Column>& columns,
                                    std::span<const Row> rows) {
  std::vector<ShownColumn> result;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].place != place || columns[i].heading.empty()) {
      continue;
    }
    ShownColumn shown{.column = &columns[i]};
    for (const Row& row : rows) {
      shown.cells.push_back(shown_text(row[i], columns[i]));
      shown.width = std::max(shown.width, display_width(shown.cells.back()));
    }
    if (shown.width > 0) {
      shown.width = std::max(shown.width, display_width(columns[i].heading));
      result.push_back(std::move(shown));
    }
  }
  return result;
}

std::size_t width_of(const std::vector<ShownColumn>& columns) {
  std::size_t width = 0;
  for (const ShownColumn& shown : columns) {
    width += k_column_gap + shown.width;
  }
  return width;
}

/// Narrows the widest of `names` until all fit in `room`.
void fit(std::vector<ShownColumn>& names, std::size_t room) {
  while (width_of(names) > room) {
    --std::ranges::max_element(names, {}, &ShownColumn::width)->width;
  }
}

std::string aligned(const std::vector<Column>& columns, std::span<const Row> rows, Colour colour) {
  std::vector<ShownColumn> shown = columns_at(Column::Place::in_order, columns, rows);
  std::vector<ShownColumn> names = columns_at(Column::Place::last, columns, rows);
  const std::vector<ShownColumn> remarks = columns_at(Column::Place::below, columns, rows);
  fit(names, k_line_width - std::min(width_of(shown), k_line_width - k_least_for_names));
  shown = joined(std::move(shown), std::move(names));

  std::vector<TextTable::Column> headings;
  headings.reserve(shown.size());
  for (const auto& [column, cells, width] : shown) {
    headings.push_back({std::string(column->heading),
                        column->unit ? TextTable::Align::right : TextTable::Align::left});
  }
  TextTable table(std::move(headings), k_column_gap);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::vector<TextTable::Cell> line;
    for (const auto& [column, cells, width] : shown) {
      const bool absent = cells[row].empty() && column->unit;
      line.push_back(absent ? TextTable::Cell{"-", Tone::faint}
                            : TextTable::Cell{ellipsize(cells[row], width)});
    }
    table.add_row(std::move(line));
    for (const ShownColumn& remark : remarks) {
      for (const std::string& part : wrap(remark.cells[row], k_remark_width)) {
        table.add_remark(part, Tone::faint);
      }
    }
  }
  return table.render(colour);
}

std::string section_text(const Section& section, const std::vector<Column>& columns,
                         const TerminalStyle& style) {
  const std::size_t count = std::min(section.rows.size(), style.most_rows);
  std::string result = paint(section.title, Tone::strong, style.colour);
  result += section.rows.empty() ? ": none\n" : "\n";
  const auto add_faint = [&](std::string_view words) {
    for (const std::string& line : wrap(words, k_line_width - k_column_gap)) {
      result.append(k_column_gap, ' ').append(paint(line, Tone::faint, style.colour)).append("\n");
    }
  };
  add_faint(section.note);
  result += aligned(columns, std::span(section.rows).first(count), style.colour);
  if (count < section.rows.size()) {
    add_faint(fmt::format("{} not shown; --report {} lists all",
                          counted(section.rows.size() - count, "more row"), style.report));
  }
  return result;
}

}  // namespace

std::string to_terminal(const Table& table, const TerminalStyle& style) {
  std::string result;
  for (const Section& section : table.sections) {
    if (result.empty() || !section.rows.empty()) {
      result.append(result.empty() ? "" : "\n").append(section_text(section, table.columns, style));
    }
  }
  return result;
}

}  // namespace perfgate::tables
