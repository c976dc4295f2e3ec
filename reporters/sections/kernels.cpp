#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <span>

#include "framework/base/text.hpp"
#include "reporters/sections/sections.hpp"

namespace perfgate::doc {
namespace {

constexpr std::size_t k_most_kernel_rows = 10;
/// The rows that either end keeps, however large the changes at the other, since time saved in one
/// kernel often explains time added in another.
constexpr std::size_t k_rows_at_each_end = 3;

Row kernel_row(const KernelChange& kernel) {
  using Kind = KernelChange::Kind;
  const bool costs = kernel.kind == Kind::slower || kernel.kind == Kind::added;
  const double added = kernel.added_time();
  const double change = added / kernel.baseline_time;
  const double more_launches = kernel.current_count - kernel.baseline_count;
  const Text launches = from_to(format_value(kernel.baseline_count, Unit::count),
                                format_value(kernel.current_count, Unit::count));
  const Cell none = Figure{0, "none"};
  const Cell blank = Text();
  return {Text(k_kernel_change_names.of(kernel.kind), costs ? Tone::warning : Tone::good),
          code(kernel.label.empty() ? kernel.name : kernel.label, kernel.name),
          kernel.kind == Kind::added ? none : kernel.baseline_time,
          kernel.kind == Kind::gone ? none : kernel.current_time,
          Figure{added, format_difference(added, Unit::nanoseconds)},
          kernel.kind != Kind::gone && kernel.baseline_time > 0
              ? Figure{change, format_relative(change)}
              : blank,
          more_launches != 0 ? Figure{more_launches, launches} : blank};
}

/// The stretch in the middle of `changes` for which there is no room.
std::span<const KernelChange> left_out(std::span<const KernelChange> changes) {
  std::size_t top = 0;
  std::size_t bottom = 0;
  while (!changes.empty() && top + bottom < k_most_kernel_rows) {
    const double added = changes.front().added_time();
    const double saved = -changes.back().added_time();
    const bool top_is_owed = top < k_rows_at_each_end && added > 0;
    const bool bottom_is_owed = bottom < k_rows_at_each_end && saved > 0;
    if (top_is_owed || (!bottom_is_owed && std::abs(added) >= std::abs(saved))) {
      changes = changes.subspan(1);
      ++top;
    } else {
      changes = changes.first(changes.size() - 1);
      ++bottom;
    }
  }
  return changes;
}

}  // namespace

Blocks kernels_section(const Topic& topic) {
  if (!topic.workload.kernels) {
    return {};
  }
  const auto& [changes, unchanged] = *topic.workload.kernels;
  if (changes.empty()) {
    return {Caption{fmt::format("no kernel's time changed ({} compared)", unchanged)}};
  }
  Table table{
      .columns = {text_column("kind"), text_column("kernel", Column::Place::last),
                  baseline_column(Unit::nanoseconds), figure_column("current", Unit::nanoseconds),
                  figure_column("added"), figure_column("change"), figure_column("launches")},
      .name = "kernels",
      .searchable = true};
  const auto hidden =
      topic.detail == Detail::full ? std::span(changes).first(0) : left_out(changes);
  for (const KernelChange& kernel : changes) {
    if (&kernel < hidden.data() || &kernel >= hidden.data() + hidden.size()) {
      table.rows.push_back(kernel_row(kernel));
    }
  }
  std::vector<std::string> rest;
  if (!hidden.empty()) {
    rest.push_back(counted(hidden.size(), "other change") + " not shown");
  }
  if (unchanged > 0) {
    rest.push_back(counted(unchanged, "kernel") + " unchanged");
  }
  return {std::move(table), Caption{fmt::format("{}", fmt::join(rest, "; "))}};
}

}  // namespace perfgate::doc
