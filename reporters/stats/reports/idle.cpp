#include <algorithm>
#include <utility>

#include "framework/trace/idle_attribution.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {

Table idle_table(const View& view) {
  const Phases phases(view.events);
  const IdleSplit split = split_idle(view.events, phases);
  std::map<DeviceId, Nanos> totals;
  std::vector<const decltype(split.parts)::value_type*> parts;
  for (const auto& part : split.parts) {
    totals[std::get<0>(part.first)] += part.second.time;
    parts.push_back(&part);
  }
  std::ranges::stable_sort(parts, {}, [](const auto* part) {
    return std::pair(std::get<0>(part->first), -part->second.time);
  });

  Section section{.title = "Idle time, by what the launching threads were doing"};
  for (const auto* part : parts) {
    const auto [device, cause, phase] = part->first;
    const auto [time, gaps] = part->second;
    section.rows.push_back(
        {number(device),
         share(static_cast<double>(time.count()), static_cast<double>(totals[device].count())),
         number(time), number(gaps), k_idle_cause_names.of(cause), k_idle_cause_phrases.of(cause),
         phase == 0 ? Cell() : Cell(phases.name(phase))});
  }
  return table_of({{"device", "device", Unit::count},
                   {"share", "share", Unit::fraction},
                   {"total_ns", "total", Unit::nanoseconds},
                   {"gaps", "gaps", Unit::count},
                   {"cause", ""},
                   {"", "doing"},
                   name_column("range", "range")},
                  std::move(section));
}

}  // namespace perfgate::tables
