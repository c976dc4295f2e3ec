#include "framework/sampling/rank_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "framework/base/text.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/metrics/groups.hpp"
#include "framework/model/cached_lookup.hpp"
#include "framework/trace/idle_attribution.hpp"

namespace perfgate {
namespace {

/// A rank, if there is one, and one of the trace's devices.
using RankOnDevice = std::pair<std::optional<int>, DeviceId>;

/// Has `share` last from its first launch, or while `window` is open in its processes, to the end
/// of its last work.
void set_extent(TraceView& share, const TraceView& window) {
  const Trace& trace = *window.trace;
  std::map<ProcessId, std::vector<Interval>> lasting;
  CachedLookup parts_of(lasting);
  for_each_operation(share, [&](const Operation* work) {
    const Interval own{std::min(launch_time(trace, *work), work->time.start), work->time.end};
    std::vector<Interval>& parts = parts_of[work->process];
    const IntervalSet* open = window.open ? &window.open->at(work->process) : nullptr;
    if (parts.empty()) {
      parts = open != nullptr ? open->parts() : std::vector{own};
    }
    Interval& part = parts[open != nullptr ? open->find(launch_time(trace, *work)).value() : 0];
    part = {open != nullptr ? part.start : std::min(part.start, own.start),
            std::max(part.end, own.end)};
  });
  share.open.emplace();
  std::vector<Interval> extent;
  for (const auto& [process, parts] : lasting) {
    share.open->emplace(process, window.open ? window.open->at(process) : IntervalSet(parts));
    extent.insert(extent.end(), parts.begin(), parts.end());
  }
  share.extent = IntervalSet(std::move(extent));
}

/// What each rank did on each device.
std::map<RankOnDevice, TraceView> shares_of(const TraceView& window) {
  std::map<RankOnDevice, TraceView> shares;
  std::map<std::pair<ProcessId, DeviceId>, TraceView*> places;
  CachedLookup share_at(places);
  const auto deal = [&](auto list) {
    for (const auto* work : window.*list) {
      TraceView*& share = share_at[{work->process, work->device}];
      if (share == nullptr) {
        share = &shares[{rank_of(*window.trace, work->process), work->device}];
      }
      (share->*list).push_back(work);
    }
  };
  deal(&TraceView::kernels);
  deal(&TraceView::copies);
  deal(&TraceView::memsets);
  deal(&TraceView::graph_runs);
  for (auto& [place, share] : shares) {
    share.trace = window.trace;
    set_extent(share, window);
  }
  return shares;
}

std::map<std::string, double> figures_of(const TraceView& share) {
  std::map<std::string, double> figures;
  for (const std::string_view name : k_rank_metrics) {
    const Metric& metric = *find_metric(name);
    if (share.trace->captured.covers(metric.needs) &&
        blind_spot_of(metric, *share.trace) == nullptr) {
      if (const std::optional<double> value = metric.measure(share)) {
        figures.emplace(name, *value);
      }
    }
  }
  return figures;
}

/// NCCL gives a collective as many blocks on every rank, and more for more data, so they help to
/// tell collectives apart. The two ends of a send need not agree on them.
std::string kind_name(const Trace& trace, const Kernel& kernel, NameId group) {
  const std::string name = bare_name(trace.names[kernel.name]);
  const bool may_send =
      name.find("SendRecv") != std::string::npos || name.find("Generic") != std::string::npos;
  return valid_utf8(fmt::format("{}/{}/{}", name, may_send ? 0 : trace.shapes[kernel.shape].grid.x,
                                trace.names[group]));
}

void list_collectives(RankSummary& summary, const TraceView& share) {
  const Trace& trace = *share.trace;
  std::set<NameId> of_nccl;
  for (const auto& [name, total] : share.kernel_totals()) {
    if (is_nccl_kernel(trace.names[name])) {
      of_nccl.insert(name);
    }
  }
  std::vector<CollectiveKind>& kinds = summary.kinds;
  std::map<std::tuple<NameId, ShapeId, NameId>, std::uint32_t> known;
  std::map<std::string, std::uint32_t> by_name;
  std::vector<Collective> all;
  for (const Kernel* kernel : share.kernels) {
    if (!of_nccl.contains(kernel->name)) {
      continue;
    }
    const auto named = trace.process_groups.find({kernel->device, kernel->correlation});
    const NameId group = named == trace.process_groups.end() ? 0 : named->second;
    const auto [entry, is_new] = known.try_emplace({kernel->name, kernel->shape, group});
    std::uint32_t& kind = entry->second;
    if (is_new) {
      const std::string name = kind_name(trace, *kernel, group);
      kind = by_name.try_emplace(name, kinds.size()).first->second;
      if (kind == kinds.size()) {
        kinds.push_back({name});
      }
    }
    const Nanos length = own_time(trace, *kernel);
    ++kinds[kind].count;
    kinds[kind].time += length;
    all.push_back({kind, {kernel->time.end - length, kernel->time.end}});
  }
  std::ranges::stable_sort(all, {}, [](const Collective& one) { return one.time.end; });
  all.resize(std::min(all.size(), RankSummary::k_most_collectives));
  summary.collectives.assign(all.begin(), all.end());
}

/// Only the longest keep their details, so that each activity still has all of its time.
std::vector<Doing> doings_of(const TraceView& share, const IdleSplit& idle, const Phases& phases) {
  const Trace& trace = *share.trace;
  std::vector<Doing> all{{"copying memory", "", total_time(share.copies)},
                         {"running graphs", "", total_time(share.graph_runs)}};
  for (const auto& [name, total] : share.kernel_totals()) {
    if (!is_nccl_kernel(trace.names[name])) {
      all.push_back({"running kernels", trace.names[name], total.time});
    }
  }
  for (const auto& [part, amount] : idle.parts) {
    const auto [device, cause, phase] = part;
    all.push_back(
        {fmt::format("{}{}", cause == IdleCause::host ? "in " : "", k_idle_cause_phrases.of(cause)),
         phases.name(phase), amount.time});
  }
  std::ranges::stable_sort(all, std::greater<>(), &Doing::time);
  constexpr std::size_t most_details =
      RankSummary::k_most_doings - k_idle_cause_phrases.all.size() - 3;
  std::map<std::pair<std::string, std::string>, Nanos> sums;
  for (std::size_t place = 0; const auto& [activity, detail, time] : all) {
    const bool is_kept = place++ < most_details;
    const bool is_kernel = activity == "running kernels";
    sums[{activity, !is_kept ? "" : valid_utf8(is_kernel ? name_in_prose(detail) : detail)}] +=
        time;
  }
  std::vector<Doing> doings;
  for (const auto& [what, time] : sums) {
    if (time > Nanos{}) {
      doings.push_back({what.first, what.second, time});
    }
  }
  return doings;
}

std::string host_of(const TraceView& share) {
  const auto found = std::ranges::equal_range(share.trace->processes, share.open->begin()->first,
                                              {}, &Process::id);
  return found.empty() ? "" : valid_utf8(found.front().host);
}

}  // namespace

bool has_several_seats(const Trace& trace) {
  std::set<RankOnDevice> seats;
  for (const auto& [process, device] : trace.work.places) {
    seats.emplace(rank_of(trace, process), device);
  }
  return seats.size() > 1;
}

std::vector<RankSummary> summarise_ranks(const TraceView& window) {
  std::vector<RankSummary> summaries;
  std::vector<TraceView> shares;
  for (auto& [place, share] : shares_of(window)) {
    const bool has_another = !summaries.empty() && summaries.back().seat.rank == place.first;
    summaries.push_back({.seat = {place.first, has_another ? summaries.back().seat.device + 1 : 0},
                         .host = host_of(share)});
    shares.push_back(std::move(share));
  }
  if (shares.empty()) {
    return {};
  }
  const Phases phases(window);
  const std::vector<IdleSplit> idle = split_idle(shares, phases);
  for (std::size_t at = 0; at < shares.size(); ++at) {
    summaries[at].figures = figures_of(shares[at]);
    summaries[at].doings = doings_of(shares[at], idle[at], phases);
    list_collectives(summaries[at], shares[at]);
  }
  return summaries;
}

}  // namespace perfgate
