#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "framework/trace/idle_attribution.hpp"
#include "framework/trace/idle_gaps.hpp"
#include "reporters/stats/distribution.hpp"
#include "reporters/stats/operation_text.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {
namespace {

constexpr std::size_t k_longest_gaps = 10;

struct GapSize {
  Nanos below;
  std::string_view name;
};

constexpr auto k_gap_sizes = std::to_array<GapSize>({
    {std::chrono::microseconds(10), "under 10 \u00b5s"},
    {std::chrono::microseconds(100), "10 to 100 \u00b5s"},
    {std::chrono::milliseconds(1), "100 \u00b5s to 1 ms"},
    {std::chrono::milliseconds(10), "1 to 10 ms"},
    {std::chrono::milliseconds(100), "10 to 100 ms"},
    {Nanos::max(), "100 ms and more"},
});

/// The work on either side of a gap. At the edge of a window, one side has none.
struct Neighbours {
  std::string_view previous;
  std::string_view next;
};

Neighbours neighbours_of(const Gap& gap, const View& view) {
  Neighbours found;
  const auto consider = [&](const Operation& work, std::string_view name) {
    if (work.device == gap.device() && work.time.start == gap.time.end) {
      found.next = name;
    } else if (work.device == gap.device() && work.time.end == gap.time.start) {
      found.previous = name;
    }
  };
  for (const Kernel* kernel : view.events.kernels) {
    consider(*kernel, view.name(kernel->name));
  }
  for (const Copy* copy : view.events.copies) {
    consider(*copy, k_direction_texts.of(copy->kind));
  }
  for (const Memset* memset : view.events.memsets) {
    consider(*memset, "memset");
  }
  for (const GraphRun* graph : view.events.graph_runs) {
    consider(*graph, "graph");
  }
  return found;
}

void keep_if_long(std::vector<Gap>& longest, const Gap& gap) {
  const auto length = [](const Gap& other) { return other.time.duration(); };
  const auto place = std::ranges::upper_bound(longest, length(gap), std::greater<>(), length);
  longest.insert(place, gap);
  longest.resize(std::min(longest.size(), k_longest_gaps));
}

std::vector<Column> single_gap_columns() {
  return {{"duration_ns", "length", Unit::nanoseconds},
          {"start_ns", "", Unit::nanoseconds},
          {"", "at", Unit::nanoseconds},
          {"", "mostly"},
          name_column("range", "range"),
          name_column("previous", ""),
          name_column("next", ""),
          name_column("", "previous work", readable_name),
          name_column("", "next work", readable_name),
          {"cause", ""}};
}

/// Its cause and range are those of the row of the report `idle` that has the most of it.
Row single_gap_cells(const Gap& gap, const IdleSplit& split, const Phases& phases,
                     const View& view) {
  const auto [previous, next] = neighbours_of(gap, view);
  const auto [device, cause, phase] =
      std::ranges::max_element(split.parts, {}, [](const auto& part) {
        return part.second.time;
      })->first;
  return {number(gap.time.duration()),
          number(gap.time.start),
          number(gap.time.start - view.events.extent.hull()->start),
          k_idle_cause_phrases.of(cause),
          phase == 0 ? Cell() : Cell(phases.name(phase)),
          text(previous),
          text(next),
          text(previous),
          text(next),
          k_idle_cause_names.of(cause)};
}

}  // namespace

Table gaps_table(const View& view) {
  const std::vector<Column> of_sizes =
      joined({name_column("size", "size")}, Distribution::columns(Unit::nanoseconds));
  const std::vector<Column> of_one = single_gap_columns();

  Section by_size{.title = "Idle gaps"};
  std::vector<Gap> longest;
  std::map<DeviceId, Groups<std::string_view>> by_device;
  for_each_gap(view.events, [&](const Interval& gap, const GapEnd& next) {
    const DeviceId device = next.operation->device;
    const auto* size = std::ranges::upper_bound(k_gap_sizes, gap.duration(), {}, &GapSize::below);
    by_device[device][std::min(size, &k_gap_sizes.back())->name].add(gap.duration());
    keep_if_long(longest, {gap, next});
  });
  for (auto& [device, groups] : by_device) {
    const auto describe = [id = device](std::string_view size) {
      return Row{text("size"), number(id), size};
    };
    const auto pad = [&](std::string_view /*size*/) { return Row(of_one.size()); };
    by_size.rows =
        joined(std::move(by_size.rows), ranked_rows(groups, std::identity(), describe, pad));
  }
  if (view.events.open && !longest.empty()) {
    by_size.note = "Work that was launched outside the window or range counts as idle time.";
  }

  Section singles{.title = "Longest idle gaps"};
  const Phases phases(view.events);
  const std::vector<IdleSplit> splits = split_each(view.trace(), phases, longest);
  for (auto split = splits.begin(); const Gap& gap : longest) {
    singles.rows.push_back(
        joined(joined({text("longest"), number(gap.device())}, Row(of_sizes.size())),
               single_gap_cells(gap, *split++, phases, view)));
  }
  return {joined(joined({{"kind", ""}, {"device", "device", Unit::count}}, of_sizes), of_one),
          {std::move(by_size), std::move(singles)}};
}

}  // namespace perfgate::tables
