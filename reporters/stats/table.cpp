#include "reporters/stats/table.hpp"

#include <utility>

namespace perfgate::tables {

Cell share(double part, double whole) {
  return whole > 0 ? Cell(part / whole) : Cell();
}

Column name_column(std::string key, std::string_view heading,
                   std::string (*spell)(std::string_view)) {
  return {.key = std::move(key), .heading = heading, .place = Column::Place::cut, .spell = spell};
}

Table table_of(std::vector<Column> columns, Section section) {
  Table table{.columns = std::move(columns)};
  table.sections.push_back(std::move(section));
  return table;
}

}  // namespace perfgate::tables
