#include <algorithm>
#include <compare>
#include <functional>

#include "reporters/stats/distribution.hpp"
#include "reporters/stats/operation_text.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {
namespace {

struct Transfer {
  std::string_view direction;
  std::string_view words;
  std::string_view host_memory;

  auto operator<=>(const Transfer&) const = default;
};

/// `measure` takes a Copy or a Memset.
template <typename Measure>
Table transfers_table(const View& view, std::string_view title, Unit unit, Measure measure) {
  Groups<Transfer> groups;
  for (const Copy* copy : view.events.copies) {
    groups[{k_direction_keys.of(copy->kind), k_direction_texts.of(copy->kind),
            k_host_memory_keys.of(copy->host_memory)}]
        .add(measure(*copy), copy->count);
  }
  for (const Memset* memset : view.events.memsets) {
    groups[{"memset", "memset", ""}].add(measure(*memset));
  }
  const auto describe = [](const Transfer& transfer) {
    return Row{transfer.direction, transfer.words, text(transfer.host_memory)};
  };
  const bool all_known = std::ranges::all_of(
      groups, [](const auto& group) { return group.second.total().has_value(); });
  return table_of(joined({{"direction", ""},
                          name_column("", "direction"),
                          name_column("host_memory", "host memory")},
                         Distribution::columns(unit)),
                  {title, all_known ? "" : "The file lacks the size of some.",
                   ranked_rows(groups, std::identity(), describe)});
}

}  // namespace

Table copy_time_table(const View& view) {
  return transfers_table(view, "Copy time", Unit::nanoseconds,
                         [](const Operation& work) { return work.time.duration(); });
}

Table copy_size_table(const View& view) {
  return transfers_table(view, "Copy size", Unit::bytes, [](const auto& work) {
    return work.bytes ? std::optional(static_cast<double>(*work.bytes)) : std::nullopt;
  });
}

}  // namespace perfgate::tables
