#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "framework/trace/tallied_ranges.hpp"
#include "framework/trace/totals.hpp"
#include "reporters/stats/distribution.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {
namespace {

Total work_of(const Trace& trace, const Kernel& kernel) {
  return {own_time(trace, kernel), 1};
}

Total work_of(const Trace& /*trace*/, const Copy& copy) {
  return {copy.time.duration(), copy.count};
}

Total work_of(const Trace& /*trace*/, const Operation& work) {
  return {work.time.duration(), 1};
}

/// Running totals of operations in the order launched, so that the work of any interval takes two
/// searches, however much it is.
class Launches {
 public:
  template <typename Event>
  Launches(const Trace& trace, const std::vector<const Event*>& operations) {
    entries_.reserve(operations.size());
    for (const Event* work : operations) {
      entries_.push_back({{work->process, launch_time(trace, *work)}, work_of(trace, *work)});
    }
    if (!std::ranges::is_sorted(entries_, {}, &Entry::launch)) {
      std::ranges::sort(entries_, {}, &Entry::launch);
    }
    for (std::size_t i = 1; i < entries_.size(); ++i) {
      entries_[i].so_far.count += entries_[i - 1].so_far.count;
      entries_[i].so_far.time += entries_[i - 1].so_far.time;
    }
  }

  Total within(const OpenTimes& open) const {
    Total work;
    for (const auto& [process, times] : open) {
      for (const Interval& part : times.parts()) {
        const Total from = before({process, part.start});
        const Total to = before({process, part.end});
        work.count += to.count - from.count;
        work.time += to.time - from.time;
      }
    }
    return work;
  }

 private:
  using Moment = std::pair<ProcessId, Nanos>;
  struct Entry {
    Moment launch;
    Total so_far;
  };

  Total before(const Moment& moment) const {
    const auto end = std::ranges::lower_bound(entries_, moment, {}, &Entry::launch);
    return end == entries_.begin() ? Total{} : end[-1].so_far;
  }

  std::vector<Entry> entries_;
};

/// A summary does not say how long its ranges were open.
Table tallied_ranges_table(const View& view) {
  std::vector<std::pair<NameId, Total>> totals;
  for (const auto& [name, range] : select_each_tallied_range(view.events, "*")) {
    Total& total = totals.emplace_back(name, Total{}).second;
    for (const KernelTally* tally : range.tallies) {
      total = {total.time + tally->time, total.count + tally->launches};
    }
  }
  std::ranges::stable_sort(totals, {}, [](const auto& entry) { return -entry.second.time; });
  Section section{.title = "Ranges", .note = "Each includes the ranges nested in it."};
  for (const auto& [name, total] : totals) {
    section.rows.push_back({view.name(name), number(total.count), number(total.time)});
  }
  return table_of({name_column("name", "range"),
                   {"kernel_count", "kernels", Unit::count},
                   {"kernel_time_ns", "kernel time", Unit::nanoseconds}},
                  std::move(section));
}

}  // namespace

Table ranges_table(const View& view) {
  const Trace& trace = view.trace();
  if (!trace.tallies.kernels.empty()) {
    return tallied_ranges_table(view);
  }
  Groups<NameId> durations;
  std::map<NameId, std::vector<std::reference_wrapper<const Span>>> instances;
  for (const Span& range : ranges_of(trace)) {
    if (view.owns(range)) {
      durations[range.name].add(range.time.duration());
      instances[range.name].emplace_back(range);
    }
  }

  const Launches kernels(trace, view.events.kernels);
  const Launches copies(trace, view.events.copies);
  const Launches memsets(trace, view.events.memsets);
  const Launches graph_runs(trace, view.events.graph_runs);
  const auto if_captured = [&](Activities needs, auto value) {
    return trace.captured.covers(needs) ? number(value) : Cell();
  };
  const auto name_of = [&](NameId id) { return view.name(id); };
  const auto describe = [&](NameId id) { return Row{view.name(id)}; };
  const auto launched = [&](NameId id) {
    // Where they overlap, they own a launch once.
    const OpenTimes open = open_times(instances.at(id));
    const Total run = kernels.within(open);
    const Total copied = copies.within(open);
    const Nanos all =
        run.time + copied.time + memsets.within(open).time + graph_runs.within(open).time;
    return Row{if_captured({Activity::kernels, Activity::copies}, all),
               if_captured({Activity::kernels}, run.count),
               if_captured({Activity::kernels}, run.time),
               if_captured({Activity::copies}, copied.count),
               if_captured({Activity::copies}, copied.time)};
  };

  Section section{.title = "Ranges", .rows = ranked_rows(durations, name_of, describe, launched)};
  if (!section.rows.empty() && view.events.has_gpu_work()) {
    section.note =
        "GPU time sums the work launched while a range was open, nested ranges included.";
  }
  return table_of(
      joined(joined({name_column("name", "range")}, Distribution::columns(Unit::nanoseconds)),
             {{"gpu_time_ns", "GPU time", Unit::nanoseconds},
              {"kernel_count", "kernels", Unit::count},
              {"kernel_time_ns", "", Unit::nanoseconds},
              {"memcpy_count", "copies", Unit::count},
              {"memcpy_time_ns", "", Unit::nanoseconds}}),
      std::move(section));
}

}  // namespace perfgate::tables
