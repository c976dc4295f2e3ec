#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include "framework/stats/summary.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {
namespace {

using Samples = std::vector<const DeviceSample*>;

struct Gauge {
  std::string_view name;
  DeviceSample::Reading DeviceSample::* reading;
  /// How many of the reading's own units make one `unit`.
  double per_unit;
  std::string_view unit;
};

constexpr auto k_gauges = std::to_array<Gauge>({
    {"utilization", &DeviceSample::utilization_percent, 100, "fraction"},
    {"memory", &DeviceSample::memory_bytes, 1, "bytes"},
    {"sm_clock", &DeviceSample::sm_megahertz, 1, "MHz"},
    {"memory_clock", &DeviceSample::memory_megahertz, 1, "MHz"},
    {"power", &DeviceSample::milliwatts, 1000, "W"},
    {"temperature", &DeviceSample::celsius, 1, "\u00b0C"},
});

Figure gauge_figure(const Gauge& gauge, double reading) {
  const double value = reading / gauge.per_unit;
  const std::optional<Unit> unit = k_unit_names.find(gauge.unit);
  return {value, unit ? format_value(value, *unit) : fmt::format("{:.0f} {}", value, gauge.unit)};
}

void add_gauges(std::vector<Row>& rows, DeviceId device, const Samples& samples) {
  for (const Gauge& gauge : k_gauges) {
    std::vector<double> values;
    for (const DeviceSample* sample : samples) {
      if (const DeviceSample::Reading& reading = sample->*gauge.reading) {
        values.push_back(static_cast<double>(*reading));
      }
    }
    if (!values.empty()) {
      const std::optional<double> spread = stats::standard_deviation(values);
      rows.push_back({number(device), gauge.name, gauge.name, gauge.unit, Cell(), Cell(),
                      number(values.size()), gauge_figure(gauge, *stats::mean(values)),
                      gauge_figure(gauge, *stats::median(values)),
                      gauge_figure(gauge, std::ranges::min(values)),
                      gauge_figure(gauge, std::ranges::max(values)),
                      spread ? Cell(gauge_figure(gauge, *spread)) : Cell()});
    }
  }
}

/// A row for each reason seen, and for "none", with the samples that had it.
void add_throttling(std::vector<Row>& rows, DeviceId device, const Samples& samples) {
  std::map<std::uint64_t, double> counts;
  double asked = 0;
  for (const DeviceSample* sample : samples) {
    if (!sample->throttle_reasons) {
      continue;
    }
    ++asked;
    std::uint64_t rest = *sample->throttle_reasons;
    do {
      const std::uint64_t lowest_bit = rest & -rest;
      ++counts[lowest_bit];
      rest -= lowest_bit;
    } while (rest != 0);
  }
  for (const auto& [reason, count] : counts) {
    rows.push_back({number(device), text("throttle"), Cell(), Cell(),
                    reason == 0 ? "none" : throttle_text(reason), share(count, asked), count,
                    Cell(), Cell(), Cell(), Cell(), Cell()});
  }
}

}  // namespace

Table samples_table(const View& view) {
  std::map<DeviceId, Samples> by_device;
  for (const DeviceSample& sample : view.trace().device_samples) {
    if (!view.events.open || view.events.extent.find(sample.time)) {
      by_device[sample.device].push_back(&sample);
    }
  }
  Section gauges{
      .title = "Device samples",
      .note = by_device.empty() ? "" : "Readings are of the whole device, whoever was using it."};
  Section throttling{.title = "Throttle reasons"};
  for (const auto& [device, samples] : by_device) {
    add_gauges(gauges.rows, device, samples);
    add_throttling(throttling.rows, device, samples);
  }
  return {{{"device", "device", Unit::count},
           {"reading", ""},
           name_column("", "reading"),
           {"unit", ""},
           name_column("reason", "reason"),
           {"share", "share", Unit::fraction},
           {"count", "samples", Unit::count},
           {"mean", "mean", Unit::number},
           {"median", "median", Unit::number},
           {"min", "min", Unit::number},
           {"max", "max", Unit::number},
           {"stddev", "std dev", Unit::number}},
          {std::move(gauges), std::move(throttling)}};
}

}  // namespace perfgate::tables
