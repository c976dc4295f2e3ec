#include <fmt/format.h>

#include <tuple>
#include <utility>

#include "framework/base/text.hpp"
#include "reporters/stats/distribution.hpp"
#include "reporters/stats/operation_text.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {
namespace {

std::string graph_note(const View& view) {
  const std::size_t graphs = view.events.graph_runs.size();
  return graphs == 0 ? ""
                     : fmt::format("Leaves out the kernels of {} traced as a whole.",
                                   counted(graphs, "graph run"));
}

Table launches_table(const View& view) {
  Section section{.title = "Kernels", .note = "The file has counters, but no times."};
  for (const auto& [name, count] : counted_launches(view)) {
    section.rows.push_back(joined(kernel_cells(name), {number(count)}));
  }
  return table_of(joined(kernel_columns(), {{"count", "count", Unit::count}}), std::move(section));
}

/// "128x2" for a terminal, then each dimension. All are empty if the source does not say.
Row dimension_cells(const Dim3& size) {
  if (size == Dim3{}) {
    return Row(4);
  }
  std::string brief = fmt::format("{}x{}x{}", size.x, size.y, size.z);
  while (brief.ends_with("x1")) {
    brief.resize(brief.size() - 2);
  }
  return {std::move(brief), number(size.x), number(size.y), number(size.z)};
}

std::vector<Column> dimension_columns(std::string_view name) {
  std::vector<Column> columns{name_column("", name)};
  for (const char axis : {'x', 'y', 'z'}) {
    columns.push_back({fmt::format("{}_{}", name, axis), "", Unit::count});
  }
  return columns;
}

}  // namespace

Table kernels_table(const View& view) {
  if (!times_kernels(view.trace())) {
    return launches_table(view);
  }
  Groups<NameId> groups;
  view.for_each_kernel([&](NameId name, ShapeId, Nanos time, std::uint64_t launches) {
    groups[name].add(time, launches);
  });
  const auto name_of = [&](NameId id) { return view.name(id); };
  const auto describe = [&](NameId id) { return kernel_cells(view.name(id)); };
  return table_of(joined(kernel_columns(), Distribution::columns(Unit::nanoseconds)),
                  {"Kernels", graph_note(view), ranked_rows(groups, name_of, describe)});
}

Table shapes_table(const View& view) {
  using Key = std::tuple<NameId, Dim3, Dim3>;
  Groups<Key> groups;
  view.for_each_kernel([&](NameId name, ShapeId id, Nanos time, std::uint64_t launches) {
    const LaunchShape& shape = view.trace().shapes[id];
    groups[{name, shape.grid, shape.block}].add(time, launches);
  });
  const auto name_of = [&](const Key& key) { return view.name(std::get<NameId>(key)); };
  const auto describe = [&](const Key& key) {
    const auto& [name, grid, block] = key;
    return joined(joined(dimension_cells(grid), dimension_cells(block)),
                  kernel_cells(view.name(name)));
  };
  const auto shape = joined(dimension_columns("grid"), dimension_columns("block"));
  return table_of(
      joined(joined(shape, kernel_columns()), Distribution::columns(Unit::nanoseconds)),
      {"Kernels by grid and block", graph_note(view), ranked_rows(groups, name_of, describe)});
}

}  // namespace perfgate::tables
