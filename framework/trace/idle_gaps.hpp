#pragma once

#include <algorithm>
#include <map>
#include <type_traits>
#include <utility>

#include "framework/model/cached_lookup.hpp"
#include "framework/trace/operations_by_start.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// The work that a gap waits for: the first to start at or after its end, or else the last of all.
struct GapEnd {
  const Operation* operation = nullptr;
  /// The same, if it is a copy.
  const Copy* copy = nullptr;
};

/// A stretch in which one device ran nothing.
struct Gap {
  Interval time;
  GapEnd next;

  DeviceId device() const { return next.operation->device; }
};

/// Finds the gaps of one device as its operations come, in the order of their starts.
class GapFinder {
 public:
  template <typename Visit>
  void add(const TraceView& view, const GapEnd& work, Visit& visit) {
    const Interval time = work.operation->time;
    if (last_.operation == nullptr) {
      began_ = time.start;
      free_from_ = view.open ? Nanos::min() : time.start;
    }
    if (last_.operation == nullptr || last_.operation->time.start < time.start) {
      first_of_latest_ = work;
    }
    last_ = work;
    close_parts(view, time.start, first_of_latest_, visit);
    // Work of no length does not split a gap.
    if (time.start < time.end) {
      report(view, time.start, first_of_latest_, visit);
      load_.busy += std::max(free_from_, time.end) - std::max(free_from_, time.start);
      free_from_ = std::max(free_from_, time.end);
    }
  }

  /// Reports the gaps after the last operation.
  template <typename Visit>
  DeviceLoad finish(const TraceView& view, Visit& visit) {
    if (view.open) {
      close_parts(view, Nanos::max(), last_, visit);
      load_.span = view.extent.length();
    } else {
      report(view, last_.operation->time.start, first_of_latest_, visit);
      load_.span = std::max(free_from_, last_.operation->time.start) - began_;
    }
    return load_;
  }

 private:
  template <typename Visit>
  void close_parts(const TraceView& view, Nanos until, const GapEnd& next, Visit& visit) {
    const std::vector<Interval>& parts = view.extent.parts();
    for (; part_ < parts.size() && parts[part_].end <= until; ++part_) {
      report(view, parts[part_].end, next, visit);
    }
  }

  template <typename Visit>
  void report(const TraceView& view, Nanos end, const GapEnd& next, Visit& visit) {
    const std::vector<Interval>& parts = view.extent.parts();
    const Interval gap{part_ < parts.size() ? std::max(free_from_, parts[part_].start) : end, end};
    if (gap.start < gap.end) {
      load_.idle += gap.duration();
      visit(gap, next);
    }
  }

  DeviceLoad load_;
  Nanos began_{};
  Nanos free_from_{};
  /// The first part of the view's extent that may have more gaps.
  std::size_t part_ = 0;
  GapEnd first_of_latest_;
  GapEnd last_;
};

/// Calls `visit(Interval, GapEnd)` for each stretch of a device's span in which it is not busy.
/// After that, `view.loads()` needs no pass of its own.
template <typename Visit>
void for_each_gap(const TraceView& view, Visit visit) {
  std::map<DeviceId, GapFinder> finders;
  CachedLookup finder_of(finders);
  for_each_operation_by_start(view, [&]<typename Work>(const Work* work) {
    GapEnd end{work};
    if constexpr (std::is_same_v<Work, Copy>) {
      end.copy = work;
    }
    finder_of[work->device].add(view, end, visit);
  });
  std::map<DeviceId, DeviceLoad> loads;
  for (auto& [device, finder] : finders) {
    loads[device] = finder.finish(view, visit);
  }
  if (!view.known_loads) {
    view.known_loads = std::move(loads);
  }
}

}  // namespace perfgate
