#include <algorithm>
#include <utility>

#include "reporters/stats/reports.hpp"

namespace perfgate::tables {

Table devices_table(const View& view) {
  const Trace& trace = view.trace();
  const bool has_copies = trace.captured.has(Activity::copies);
  Section section{.title = "Devices",
                  .note = has_copies ? "" : "Copies were not recorded, so busy time lacks them."};
  for (const auto& [id, load] : view.events.loads()) {
    const auto device = std::ranges::find(trace.devices, id, &Device::id);
    const auto span = static_cast<double>(load.span.count());
    const auto idle = static_cast<double>(load.idle.count());
    section.rows.push_back(
        {number(id), device == trace.devices.end() ? Cell() : text(device->name), number(load.busy),
         span, has_copies ? share(idle, span) : Cell(),
         number(std::ranges::count(view.events.kernels, id, &Kernel::device)),
         has_copies ? number(std::ranges::count(view.events.copies, id, &Copy::device)) : Cell()});
  }
  return table_of({{"id", "device", Unit::count},
                   name_column("name", "model"),
                   {"busy_ns", "busy", Unit::nanoseconds},
                   {"span_ns", "span", Unit::nanoseconds},
                   {"idle_fraction", "idle", Unit::fraction},
                   {"kernel_count", "kernels", Unit::count},
                   {"memcpy_count", "copies", Unit::count}},
                  std::move(section));
}

}  // namespace perfgate::tables
