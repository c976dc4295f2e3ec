#include "framework/trace/idle_attribution.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "framework/model/cached_lookup.hpp"
#include "framework/model/huge_pages.hpp"
#include "framework/model/span_roles.hpp"
#include "framework/trace/idle_gaps.hpp"

namespace perfgate {
namespace {

using Doings = Timeline<IdleCause, int>;

/// Shorter gaps come before every upload, stall or not.
constexpr Nanos k_shortest_stall = std::chrono::microseconds(100);

/// With more processes, sorting the spans out once is quicker than a pass for each.
constexpr std::size_t k_most_scans = 4;

/// `k_span_roles` by the value of the kind, known or not.
constexpr auto k_cause_of_kind = [] {
  std::array<std::optional<IdleCause>, 256> causes;
  for (const SpanRole& role : k_span_roles) {
    causes.at(static_cast<std::size_t>(role.kind)) = role.idle_cause;
  }
  return causes;
}();

/// A range or the loading of a module explains the calls within it, and any CUDA call its OS calls.
/// An autotuner explains the compiling within it, and any other range its garbage collections.
int precedence(SpanKind kind, bool own_thread) {
  if (kind == SpanKind::os_call) {
    return 0;
  }
  int rank = is_range(kind) || kind == SpanKind::load ? 3 : 1;
  rank += static_cast<int>(kind == SpanKind::autotune);
  rank -= static_cast<int>(kind == SpanKind::garbage_collection);
  return own_thread ? rank + 4 : rank;
}

/// What each launching thread was doing, worked out when it is first asked for.
class ThreadDoings {
 public:
  explicit ThreadDoings(const Trace& trace) : trace_(&trace), is_pageable_(trace.calls.size()) {
    for (const Copy& copy : trace.copies) {
      if (copy.host_memory == HostMemory::pageable && copy.launch != k_no_launch) {
        is_pageable_[copy.launch] = 1;
      }
    }
    if (trace.work.launchers.size() > k_most_scans) {
      CachedLookup spans_by(by_process_);
      for_each_span(trace, [&](const Span& span) { spans_by[span.process].push_back(&span); });
    }
  }

  /// With no `thread`, as for work whose launch was not recorded, all threads count alike.
  const Doings& of(ProcessId process, std::optional<ThreadId> thread) {
    std::optional<Doings>& doings = recent_[{process, thread}];
    if (!doings) {
      doings.emplace(entries_of(process, thread), IdleCause::host);
    }
    return *doings;
  }

 private:
  std::vector<Doings::Entry> entries_of(ProcessId process, std::optional<ThreadId> thread) const {
    std::vector<Doings::Entry> entries;
    const auto add = [&](const Span& span) {
      const std::optional<IdleCause>& usual = k_cause_of_kind[static_cast<std::size_t>(span.kind)];
      if (!usual || span.process != process) {
        return;
      }
      const bool is_pageable =
          is_cuda_call(span.kind) && is_pageable_[&span - trace_->calls.data()] != 0;
      const IdleCause cause = is_pageable ? IdleCause::pageable_copy : *usual;
      const bool own = span.thread == thread || span.kind == SpanKind::garbage_collection;
      const bool telling = cause != IdleCause::os && cause != IdleCause::launch;
      if (own ||
          (telling && (!thread || trace_->work.launchers.at(process).contains(span.thread)))) {
        Doings::Entry& entry = entries.emplace_back();
        entry.time = span.time;
        entry.rank = precedence(span.kind, own);
        entry.label = cause;
      }
    };
    if (const auto own = by_process_.find(process); own != by_process_.end()) {
      std::ranges::for_each(own->second, [&](const Span* span) { add(*span); });
    } else {
      reserve_huge(entries, trace_->calls.size() + trace_->spans.size());
      for_each_span(*trace_, add);
    }
    return entries;
  }

  const Trace* trace_;
  /// By call. Bits would take longer to look up than all else that a span needs.
  std::vector<std::uint8_t> is_pageable_;
  std::map<ProcessId, std::vector<const Span*>> by_process_;
  std::map<std::pair<ProcessId, std::optional<ThreadId>>, std::optional<Doings>> cache_;
  CachedLookup<decltype(cache_)> recent_{cache_};
};

class IdleSplitter {
 public:
  IdleSplitter(const Trace& trace, const Phases& phases)
      : trace_(&trace), phases_(&phases), doings_(trace) {}

  /// After the device's last work, `next` is that work, for its thread.
  void add_gap(const Interval& gap, const GapEnd& next) {
    const Operation& work = *next.operation;
    const Span* call = work.launch == k_no_launch ? nullptr : &trace_->calls[work.launch];
    const bool ends_gap = work.time.start == gap.end;
    const bool is_upload = next.copy != nullptr && next.copy->kind == CopyKind::h2d;
    const bool is_pageable = next.copy != nullptr && next.copy->host_memory == HostMemory::pageable;
    const Nanos launched =
        ends_gap && call != nullptr ? std::clamp(call->time.start, gap.start, gap.end) : gap.end;
    const bool may_stall = ends_gap && is_upload && launched - gap.start >= k_shortest_stall;
    ++gap_;
    if (last_ == nullptr || last_->device != work.device || last_->process != work.process) {
      by_phase_ = &parts_.try_emplace(work.device, phases_->size()).first->second;
      timeline_ = &phases_->of(work.process);
      last_ = &work;
    }
    const auto add = [&](const Interval& stretch, IdleCause cause) {
      timeline_->cover(stretch, [&](const Interval& part, Phases::Id phase) {
        count((*by_phase_)[phase][static_cast<std::size_t>(cause)], part);
        if (may_stall && (cause == IdleCause::host || cause == IdleCause::os)) {
          count(before_uploads_[phase], part);
        }
      });
    };
    if (gap.start < launched) {
      doings_.of(work.process, call != nullptr ? std::optional(call->thread) : std::nullopt)
          .cover({gap.start, launched}, add);
    }
    add({launched, gap.end}, is_pageable ? IdleCause::pageable_copy : IdleCause::launch);
  }

  /// What the gaps since the last call came to.
  IdleSplit take_split() {
    IdleSplit split;
    for (const auto& [device, by_phase] : parts_) {
      for (Phases::Id phase = 0; phase < by_phase.size(); ++phase) {
        for (std::size_t cause = 0; cause < by_phase[phase].size(); ++cause) {
          if (const Share& share = by_phase[phase][cause]; share.gaps > 0) {
            split.parts[{device, static_cast<IdleCause>(cause), phase}] = share;
          }
        }
      }
    }
    split.before_uploads.insert(before_uploads_.begin(), before_uploads_.end());
    parts_.clear();
    before_uploads_.clear();
    last_ = nullptr;
    return split;
  }

 private:
  struct Share : IdleSplit::Amount {
    std::size_t last_gap = 0;
  };
  using ByCause = std::array<Share, k_idle_cause_names.all.size()>;

  void count(Share& share, const Interval& part) const {
    share.time += part.duration();
    share.gaps += std::exchange(share.last_gap, gap_) != gap_ ? 1 : 0;
  }

  const Trace* trace_;
  const Phases* phases_;
  ThreadDoings doings_;
  std::map<DeviceId, std::vector<ByCause>> parts_;
  std::map<Phases::Id, Share> before_uploads_;
  std::size_t gap_ = 0;
  /// What was looked up for the device and process of `last_`, which most gaps share.
  const Operation* last_ = nullptr;
  std::vector<ByCause>* by_phase_ = nullptr;
  const Timeline<Phases::Id>* timeline_ = nullptr;
};

}  // namespace

IdleSplit split_idle(const TraceView& view, const Phases& phases) {
  return std::move(split_idle({&view, 1}, phases).front());
}

std::vector<IdleSplit> split_idle(std::span<const TraceView> views, const Phases& phases) {
  IdleSplitter splitter(*views.front().trace, phases);
  std::vector<IdleSplit> splits;
  for (const TraceView& view : views) {
    for_each_gap(view,
                 [&](const Interval& gap, const GapEnd& next) { splitter.add_gap(gap, next); });
    splits.push_back(splitter.take_split());
  }
  return splits;
}

std::vector<IdleSplit> split_each(const Trace& trace, const Phases& phases,
                                  std::span<const Gap> gaps) {
  IdleSplitter splitter(trace, phases);
  std::vector<IdleSplit> splits;
  for (const auto& [time, next] : gaps) {
    splitter.add_gap(time, next);
    splits.push_back(splitter.take_split());
  }
  return splits;
}

}  // namespace perfgate
