#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "framework/model/events.hpp"

namespace perfgate {

/// What holds for all of a trace's GPU work. Millions of operations do not fit the processor's
/// caches, so these facts are gathered in one pass, and not by each of their users.
struct WorkSummary {
  /// From the first start to the last end; nothing if there was no work.
  std::optional<Interval> span;
  /// Each process with each device that it used.
  std::set<std::pair<ProcessId, DeviceId>> places;
  /// The threads of each process whose calls launched any of it.
  std::map<ProcessId, std::set<ThreadId>> launchers;
  /// The most that any operation is timed before its launch, which only clocks' errors cause.
  Nanos greatest_lead{};
  /// Whether any kernel is `awaited`.
  bool has_waits = false;

  /// Those that did any of the work.
  std::set<DeviceId> devices() const {
    std::set<DeviceId> used;
    for (const auto& [process, device] : places) {
      used.insert(device);
    }
    return used;
  }

  bool operator==(const WorkSummary&) const = default;
};

/// Summarises operations, which may come in any order and must stay in place meanwhile.
class WorkSummariser {
 public:
  /// `launch` is null if it was not recorded.
  void add(const Operation& work, const Span* launch) {
    span_ = {std::min(span_.start, work.time.start), std::max(span_.end, work.time.end)};
    if (last_work_ == nullptr || last_work_->process != work.process ||
        last_work_->device != work.device) {
      summary_.places.emplace(work.process, work.device);
      last_work_ = &work;
    }
    if (launch == nullptr) {
      return;
    }
    if (last_launch_ == nullptr || last_launch_->process != launch->process ||
        last_launch_->thread != launch->thread) {
      summary_.launchers[launch->process].insert(launch->thread);
      last_launch_ = launch;
    }
    if (launch->time.start > work.time.start) {
      // A file's times are not yet known to be within limits.
      Nanos::rep lead = 0;
      const bool overflows =
          __builtin_sub_overflow(launch->time.start.count(), work.time.start.count(), &lead);
      summary_.greatest_lead =
          std::max(summary_.greatest_lead, overflows ? Nanos::max() : Nanos(lead));
    }
  }

  WorkSummary result() && {
    summary_.span = summary_.places.empty() ? std::nullopt : std::optional(span_);
    return std::move(summary_);
  }

 private:
  WorkSummary summary_;
  Interval span_{Nanos::max(), Nanos::min()};
  const Operation* last_work_ = nullptr;
  const Span* last_launch_ = nullptr;
};

}  // namespace perfgate
