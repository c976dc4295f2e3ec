#include "reporters/stats/table.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace perfgate::tables {

Cell share(double part, double whole) {
  return whole > 0 ? Cell(part / whole) : Cell();
}

Column name_column(std::string key, std::string_view heading,
                   std::string (*spell)(std::string_view)) {
  return {.key = std::move(key), .heading = heading, .place = Column::Place::last, .spell = spell};
}

Table table_of(std::vector<Column> columns, Section section) {
  Table table{.columns = std::move(columns)};
  table.sections.push_back(std::move(section));
  return table;
}

std::optional<std::string> text_of(const Cell& cell, const Column& column) {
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

}  // namespace perfgate::tables
