#pragma once

#include <map>
#include <vector>

#include "framework/trace/trace_view.hpp"

namespace perfgate::test {

/// The sets whose lengths a DeviceLoad has.
struct DeviceTime {
  IntervalSet busy;
  IntervalSet span;
  IntervalSet idle;
};

/// Works them out the plain way, for `for_each_gap` to be held against.
inline std::map<DeviceId, DeviceTime> device_times(const TraceView& view) {
  std::map<DeviceId, std::vector<Interval>> work;
  for_each_operation(view, [&](const Operation* op) { work[op->device].push_back(op->time); });
  std::map<DeviceId, DeviceTime> times;
  for (const auto& [device, intervals] : work) {
    auto& [busy, span, idle] = times[device];
    busy = IntervalSet(intervals);
    span = view.open ? view.extent : IntervalSet({*busy.hull()});
    std::vector<Interval> between{{Nanos::min(), Nanos::max()}};
    for (const Interval& part : busy.parts()) {
      between.back().end = part.start;
      between.push_back({part.end, Nanos::max()});
    }
    idle = span.intersection(IntervalSet(between));
  }
  return times;
}

}  // namespace perfgate::test
