#include <functional>
#include <utility>

#include "framework/kernels/kernel_class.hpp"
#include "framework/model/per_name.hpp"
#include "reporters/stats/distribution.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {
namespace {

/// Kernel times by what `key_of`, which is asked once for each name, makes of their names.
template <typename Key>
Groups<Key> group_kernels(const View& view, Key (*key_of)(std::string_view)) {
  Groups<Key> groups;
  PerName group_of(view.trace().names,
                   [&](std::string_view name) { return &groups[key_of(name)]; });
  view.for_each_kernel([&](NameId name, ShapeId, Nanos time, std::uint64_t launches) {
    group_of(name)->add(time, launches);
  });
  return groups;
}

}  // namespace

Table classes_table(const View& view) {
  const auto name_of = [](KernelClass kind) { return k_kernel_class_names.of(kind); };
  const auto describe = [&](KernelClass kind) { return Row{name_of(kind)}; };
  return table_of(joined({name_column("name", "class")}, Distribution::columns(Unit::nanoseconds)),
                  {.title = "Kernel classes (inferred from kernel names)",
                   .rows = ranked_rows(group_kernels(view, classify_kernel), name_of, describe)});
}

Table libraries_table(const View& view) {
  using Key = std::optional<KernelLibrary>;
  // The other kernels are ranked too, so that shares are of all kernel time.
  const auto describe = [](const Key& library) {
    return library ? Row{library->name, library->family, text("kernel names")} : Row(3);
  };
  std::vector<Row> rows = ranked_rows(group_kernels(view, library_of), std::identity(), describe);
  std::erase_if(rows,
                [](const Row& row) { return std::holds_alternative<std::monostate>(row[0]); });
  const char* const note = rows.empty() ? "" : "Shares are of all kernel time.";
  return table_of(joined({name_column("library", "library"),
                          name_column("family", "family"),
                          {"inferred_from", ""}},
                         Distribution::columns(Unit::nanoseconds)),
                  {"cuBLAS and cuDNN (inferred from kernel names)", note, std::move(rows)});
}

}  // namespace perfgate::tables
