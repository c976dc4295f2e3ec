#include "reporters/document/table.hpp"

#include <fmt/format.h>

#include <cmath>

namespace perfgate::doc {
namespace {

Text for_people(const Cell& cell, const Column& column) {
  if (const auto* text = std::get_if<Text>(&cell)) {
    return *text;
  }
  if (const auto* figure = std::get_if<Figure>(&cell)) {
    return figure->text;
  }
  if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
    return format_value(static_cast<double>(*integer), column.unit.value_or(Unit::count));
  }
  if (const auto* value = std::get_if<double>(&cell)) {
    return format_value(*value, column.unit.value_or(Unit::number));
  }
  return text_of(cell, column).value_or("");
}

}  // namespace

Column text_column(std::string_view heading, Column::Place place) {
  return {.heading = heading, .place = place};
}

Column figure_column(std::string_view heading, Unit unit) {
  return {.heading = heading, .unit = unit};
}

Column baseline_column(Unit unit) {
  return {.heading = "baseline", .unit = unit, .arrow = true};
}

std::vector<ShownColumn> shown_columns(const Table& table,
                                       const std::function<std::string(const Text&)>& render) {
  std::vector<ShownColumn> columns;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    ShownColumn column{table.columns[index], index};
    if (column.heading.empty() && !column.key.empty()) {
      continue;
    }
    bool has_text = false;
    for (const Row& row : table.rows) {
      const bool unknown = column.unit && std::holds_alternative<std::monostate>(row[index]);
      column.cells.push_back(
          render(unknown ? Text("-", Tone::faint) : for_people(row[index], column)));
      has_text = has_text || (!unknown && !column.cells.back().empty());
    }
    if (has_text) {
      columns.push_back(std::move(column));
    }
  }
  return columns;
}

std::optional<std::string> text_of(const Cell& cell, const Column& column) {
  if (const auto* text = std::get_if<Text>(&cell)) {
    return text->plain();
  }
  const auto* owned = std::get_if<std::string>(&cell);
  const auto* viewed = std::get_if<std::string_view>(&cell);
  if (owned == nullptr && viewed == nullptr) {
    return std::nullopt;
  }
  const std::string_view value = owned != nullptr ? *owned : *viewed;
  return column.spell != nullptr ? column.spell(value) : std::string(value);
}

std::optional<std::string> digits_of(const Cell& cell) {
  if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
    return fmt::to_string(*integer);
  }
  const auto* figure = std::get_if<Figure>(&cell);
  const double* value = figure != nullptr ? &figure->value : std::get_if<double>(&cell);
  if (value == nullptr || !std::isfinite(*value)) {
    return std::nullopt;
  }
  const bool whole = *value == std::trunc(*value) && std::abs(*value) < 0x1p63;
  return whole ? fmt::to_string(static_cast<std::int64_t>(*value)) : fmt::to_string(*value);
}

}  // namespace perfgate::doc
