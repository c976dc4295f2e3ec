#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "framework/model/trace.hpp"

namespace perfgate {

/// A column of ncu's raw page, or a row of its details page.
struct NcuMetric {
  /// As Perfworks names it, or else as the page labels it.
  std::string name;
  /// Without a prefix of scale, which `factor` stands for.
  std::string unit;
  double factor = 1;

  /// From a name, a label or both, and a unit such as "Kbyte/block" or "usecond".
  static NcuMetric of(std::string_view name, std::string_view unit);

  /// Whether its values have no fractions.
  bool is_whole() const;
};

/// Gathers the metrics of launches into counters and times for each kernel. Mistakes throw an Error
/// without a place.
class NcuLaunches {
 public:
  struct Launch {
    NameId kernel = 0;
    DeviceId device = 0;
    LaunchShape shape;
    /// A row of --print-summary stands for several.
    std::uint64_t count = 1;
  };
  struct Values {
    double min = 0;
    double max = 0;
    double mean = 0;
  };

  /// Has `add` speak of the launch that `key` stands for, which is `launch` if it is new.
  void select(const std::string& key, const Launch& launch);

  /// `values` are in the metric's unit as written. Sections repeat metrics, and the first counts.
  void add(const NcuMetric& metric, std::optional<Values> values);

  bool empty() const { return launches_.empty(); }

  /// Gives `trace` the counters that every launch of a kernel has, and the times if all have one.
  void finish_into(Trace& trace) const;

 private:
  struct Entry : Launch {
    std::optional<Nanos> time;
    /// By the id of a metric.
    std::vector<bool> seen;
  };
  struct Sum {
    std::uint64_t launches = 0;
    double min = 0;
    double max = 0;
    double total = 0;
  };
  using Place = std::pair<NameId, DeviceId>;

  /// `scale` turns `mean` into the nanoseconds of all launches of the entry.
  void set_time(const NcuMetric& metric, double mean, double scale);
  void add_counters(Trace& trace) const;
  void add_times(Trace& trace) const;

  std::map<std::string, Entry> launches_;
  Entry* current_ = nullptr;
  /// By name and unit, since two metrics can share a label.
  std::map<std::pair<std::string, std::string>, std::uint32_t> metrics_;
  std::map<std::pair<Place, std::uint32_t>, Sum> sums_;
  /// Of all launches, and the most that rounding can have moved it.
  double total_time_ = 0;
  double rounding_ = 0;
};

}  // namespace perfgate
