#include "framework/origins/costs.hpp"

#include <algorithm>
#include <utility>

#include "framework/model/span_roles.hpp"

namespace perfgate {
namespace {

using Spendings = std::map<ContextId, Spending>;
using ThreadKey = std::pair<ProcessId, ThreadId>;

/// A helper thread that runs for less than this share of its time is only kept alive.
constexpr double k_least_running = 0.02;

/// The nanoseconds for which a scheduler may well keep a thread from its processor.
constexpr double k_longest_preemption = 8e6;
/// The probe samples about twice a millisecond, and less often the longer a thread sleeps.
constexpr double k_longest_timely_sample = 1.2e6;
constexpr double k_timely_part_of_visit = 1.0 / 16;

void charge(Spending& spending, std::string_view name, double amount) {
  if (const auto known = spending.costs.find(name); known != spending.costs.end()) {
    known->second += amount;
  } else if (amount > 0) {
    spending.costs.emplace(name, amount);
  }
}

double length_of(const Interval& time) {
  return static_cast<double>(time.duration().count());
}

void charge_work(Spendings& all, const TraceView& view) {
  const Trace& trace = *view.trace;
  for (const Kernel* kernel : view.kernels) {
    Spending& spending = all[origin_of(trace, *kernel)];
    charge(spending, costs::k_gpu_time, static_cast<double>(own_time(trace, *kernel).count()));
    charge(spending, costs::k_kernel_count, 1);
    spending.kernels.insert(kernel->name);
  }
  for (const Copy* copy : view.copies) {
    Spending& spending = all[origin_of(trace, *copy)];
    const auto bytes = static_cast<double>(copy->bytes.value_or(0));
    charge(spending, costs::k_gpu_time, length_of(copy->time));
    charge(spending, costs::k_copies, copy->count);
    charge(spending, costs::k_copied_bytes, bytes);
    charge(spending, costs::k_pageable_bytes,
           copy->host_memory == HostMemory::pageable ? bytes : 0);
  }
  for (const Memset* memset : view.memsets) {
    charge(all[origin_of(trace, *memset)], costs::k_gpu_time, length_of(memset->time));
  }
}

void charge_calls(Spendings& all, const TraceView& view) {
  for (const Span* call : view.calls) {
    if (call->kind == SpanKind::launch || call->kind == SpanKind::graph_launch) {
      charge(all[call->context], costs::k_launches, 1);
    } else if (call->kind == SpanKind::sync) {
      charge(all[call->context], costs::k_syncs, 1);
    } else if (call->kind == SpanKind::alloc) {
      charge(all[call->context], costs::k_allocations, 1);
    } else if (call->kind == SpanKind::free) {
      charge(all[call->context], costs::k_frees, 1);
    }
  }
}

/// Times by some key, gathered first and asked about later.
template <typename Key>
class TimesBy {
 public:
  void add(const Key& key, const Interval& time) { parts_[key].push_back(time); }

  /// The share of `time`, which must have a length, that the times of `key` cover.
  double share_of(const Key& key, const Interval& time) {
    auto [set, is_new] = sets_.try_emplace(key);
    if (is_new) {
      set->second = IntervalSet(std::move(parts_[key]));
    }
    const std::vector<Interval>& parts = set->second.parts();
    double covered = 0;
    for (auto part = std::ranges::upper_bound(parts, time.start, {}, &Interval::end);
         part != parts.end() && part->start < time.end; ++part) {
      covered += length_of({std::max(part->start, time.start), std::min(part->end, time.end)});
    }
    return covered / length_of(time);
  }

 private:
  std::map<Key, std::vector<Interval>> parts_;
  std::map<Key, IntervalSet> sets_;
};

/// What the threads of a view were doing beside what their samples say.
struct ThreadStates {
  explicit ThreadStates(const TraceView& view) {
    for (const Span* call : view.calls) {
      const ThreadKey thread{call->process, call->thread};
      callers.insert(thread);
      // Each of these returns only once earlier work is done.
      if (call->kind == SpanKind::sync || call->kind == SpanKind::copy ||
          call->kind == SpanKind::free) {
        waiting.add(thread, call->time);
      }
    }
    for (const Span& span : view.trace->spans) {
      const ThreadKey thread{span.process, span.thread};
      if (is_host_sample(span.kind) && view.owns(span.process, span.time.start)) {
        lengths[{thread, span.kind}] += length_of(span.time);
      }
      if (span.kind == SpanKind::running) {
        running.add(span.process, span.time);
      } else if (is_range(span.kind) && !costs::during(span.kind).empty()) {
        kinds.insert(span.kind);
        in_ranges.add({thread, span.kind}, span.time);
      }
    }
    for (const auto& [process, times] : view.open.value_or(OpenTimes())) {
      for (const Interval& part : times.parts()) {
        open.add(process, part);
      }
    }
  }

  bool is_idle_helper(const ThreadKey& thread) {
    return thread.first != thread.second && !callers.contains(thread) &&
           lengths[{thread, SpanKind::running}] <
               k_least_running * lengths[{thread, SpanKind::blocked}];
  }

  std::set<ThreadKey> callers;
  std::map<std::pair<ThreadKey, SpanKind>, double> lengths;
  TimesBy<ThreadKey> waiting;
  TimesBy<ProcessId> running;
  TimesBy<ProcessId> open;
  std::set<SpanKind> kinds;
  TimesBy<std::pair<ThreadKey, SpanKind>> in_ranges;
};

/// A thread's samples in a row at one context.
class Visit {
 public:
  /// Adds a sample that stands for `time`, and charges the doubt that comes with it.
  void extend(const Span& sample, double time, Spending& spending) {
    if (std::exchange(context_, sample.context) != sample.context) {
      length_ = 0;
    }
    if (time > std::max(k_longest_timely_sample, k_timely_part_of_visit * length_)) {
      charge(spending, costs::k_late, time);
    }
    const double before = variance();
    length_ += time;
    charge(spending, costs::k_variance, variance() - before);
  }

 private:
  double variance() const { return length_ * std::min(length_, k_longest_preemption) / 1e6; }

  ContextId context_ = 0;
  double length_ = 0;
};

void charge_samples(Spendings& all, const TraceView& view) {
  ThreadStates states(view);
  std::map<ThreadKey, Visit> visits;
  for (const Span& sample : host_samples_of(*view.trace)) {
    const ThreadKey thread{sample.process, sample.thread};
    const Interval& time = sample.time;
    if (time.duration() <= Nanos{} || states.is_idle_helper(thread)) {
      continue;
    }
    const double length =
        length_of(time) * (view.open ? states.open.share_of(sample.process, time) : 1);
    if (length == 0) {
      continue;
    }
    Spending& spending = all[sample.context];
    const double waiting = length * states.waiting.share_of(thread, time);
    charge(spending, costs::k_waiting, waiting);
    const bool is_running = sample.kind == SpanKind::running;
    const double own =
        (length - waiting) * (is_running ? 1 : 1 - states.running.share_of(sample.process, time));
    charge(spending, is_running ? costs::k_running : costs::k_blocked, own);
    visits[thread].extend(sample, own, spending);
    for (const SpanKind kind : states.kinds) {
      charge(spending, costs::during(kind),
             length * states.in_ranges.share_of({thread, kind}, time));
    }
  }
}

}  // namespace

std::string costs::during(SpanKind kind) {
  const auto* role = std::ranges::find(k_span_roles, kind, &SpanRole::kind);
  return role != k_span_roles.end() && role->idle_cause
             ? std::string("in ").append(k_idle_cause_names.of(*role->idle_cause))
             : "";
}

double cost_of(const Costs& spent, std::string_view name) {
  const auto found = spent.find(name);
  return found != spent.end() ? found->second : 0;
}

double host_time_of(const Costs& spent) {
  return cost_of(spent, costs::k_running) + cost_of(spent, costs::k_blocked);
}

void add_costs(Costs& sum, const Costs& more, double factor) {
  for (const auto& [name, amount] : more) {
    sum[name] += factor * amount;
  }
}

std::map<ContextId, Spending> spending_in(const TraceView& view) {
  Spendings all;
  charge_work(all, view);
  charge_calls(all, view);
  charge_samples(all, view);
  return all;
}

}  // namespace perfgate
