
#include "framework/importers/text/nvprof_rows.hpp"

namespace perfgate {
namespace {

/// A value with its unit: "99.3%", "1.5GB/s", "Low (1)" or a plain number.
std::pair<double, std::string> counter_value(const CsvTable& table, std::string_view heading) {
  std::string text = table.text(heading);
  if (const auto level = take_bracketed(text, "(", ')')) {
    return {*level, "level"};
  }
  const auto [value, unit] = table.measure(heading);
  if (const auto bytes = nvprof_bytes_in(unit.substr(0, unit.find('/')));
      bytes && unit.ends_with("/s")) {
    return {value * *bytes, "B/s"};
  }
  return {value, unit};
}

}  // namespace

bool add_nvprof_counter(Trace& trace, const CsvTable& table) {
  // nvprof prints "<OVERFLOW>" or "<INVALID>" for a counter that it could not read.
  for (const char* heading : {"Min", "Max", "Avg"}) {
    if (table.text(heading).starts_with('<')) {
      return false;
    }
  }
  const auto [mean, unit] = counter_value(table, "Avg");
  trace.counters.push_back(
      {.kernel = trace.names.intern(table.text("Kernel")),
       .device = nvprof_device(trace, table),
       .metric = table.text(table.has("Metric Name") ? "Metric Name" : "Event Name"),
       .unit = unit,
       .launches = table.count("Invocations", 1e18),
       .min = counter_value(table, "Min").first,
       .max = counter_value(table, "Max").first,
       .mean = mean});
  return true;
}

}  // namespace perfgate
