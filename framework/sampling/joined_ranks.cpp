#include "framework/sampling/joined_ranks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "framework/sampling/collectives/alignment.hpp"
#include "framework/sampling/rank_summary.hpp"
#include "framework/sampling/ranks.hpp"

namespace perfgate {
namespace {

/// What to add to each one's times.
std::vector<Nanos> clock_offsets(const std::vector<Trace>& ranks) {
  std::vector<RankSummary> summaries;
  for (const Trace& rank : ranks) {
    std::vector<RankSummary> devices = summarise_ranks(select_times(rank, std::nullopt));
    summaries.push_back(devices.empty() ? RankSummary{} : std::move(devices.front()));
  }
  std::vector<const RankSummary*> all;
  std::ranges::transform(summaries, std::back_inserter(all), [](const auto& one) { return &one; });
  const Nanos start = earliest_time(ranks.front());
  std::vector<Nanos> offsets;
  for (const collectives::Alignment::Rank& rank : collectives::align(all).ranks) {
    offsets.push_back(rank.peer ? offsets[*rank.peer] + rank.offset
                                : start - earliest_time(ranks[offsets.size()]));
  }
  return offsets;
}

/// Gives the ids of one rank after another numbers that are all distinct.
class Renumbering {
 public:
  std::uint32_t operator()(std::uint32_t id) {
    const auto [entry, is_new] = of_this_rank_.try_emplace(id, next_);
    next_ += is_new ? 1 : 0;
    return entry->second;
  }
  bool has(std::uint32_t id) const { return of_this_rank_.contains(id); }
  void next_rank() { of_this_rank_.clear(); }

 private:
  std::map<std::uint32_t, std::uint32_t> of_this_rank_;
  std::uint32_t next_ = 0;
};

class TraceJoiner {
 public:
  explicit TraceJoiner(const Trace& first)
      : whole_{.captured = first.captured,
               .environment = first.environment,
               .world_size = first.world_size} {}

  void add(Trace rank, Nanos offset) {
    const auto shift = [&](Nanos& time) { time += offset; };
    for_each_time(
        rank, [&](Interval& time) { time = {time.start + offset, time.end + offset}; }, shift);
    adopt_names(rank);
    process_.next_rank();
    device_.next_rank();
    for (const auto& [kernel, group] : rank.process_groups) {
      whole_.process_groups[{device_(kernel.first), kernel.second}] =
          whole_.names.intern(rank.names[group]);
    }
    take(rank, &Trace::kernels, &Trace::copies, &Trace::memsets, &Trace::graph_runs, &Trace::calls,
         &Trace::spans, &Trace::memory, &Trace::tensor_levels, &Trace::device_samples);
    // Each file lists all the devices of its node.
    for (const auto& [id, name, uuid] : rank.devices) {
      if (device_.has(id)) {
        whole_.devices.push_back({device_(id), name, uuid});
      }
    }
    for (const Process& process : rank.processes) {
      whole_.processes.push_back({process_(process.id), process.rank, process.host, offset});
    }
    whole_.captured = Activities::from_bits(whole_.captured.bits() & rank.captured.bits());
    std::ranges::move(rank.losses, std::back_inserter(whole_.losses));
    std::ranges::move(rank.blind_spots, std::back_inserter(whole_.blind_spots));
  }

  Trace result() && {
    finish(whole_);
    return std::move(whole_);
  }

 private:
  void adopt_names(Trace& rank) {
    std::vector<NameId> names;
    while (names.size() < rank.names.size()) {
      names.push_back(whole_.names.intern(rank.names[static_cast<NameId>(names.size())]));
    }
    std::vector<ContextId> contexts{0};
    while (contexts.size() < rank.contexts.size()) {
      const auto [parent, kind, name, file, line] =
          rank.contexts[static_cast<ContextId>(contexts.size())];
      contexts.push_back(
          whole_.contexts.intern({contexts[parent], kind, names[name], names[file], line}));
    }
    for (Kernel& kernel : rank.kernels) {
      kernel.name = names[kernel.name];
      kernel.shape = whole_.shapes.intern(rank.shapes[kernel.shape]);
    }
    for_each_span(rank, [&](Span& span) {
      span.name = names[span.name];
      span.context = contexts[span.context];
    });
    for (Span& span : rank.spans) {
      span.domain = names[span.domain];
    }
  }

  template <typename... Event>
  void take(Trace& rank, std::vector<Event> Trace::*... lists) {
    const auto take_list = [&](auto list) {
      for (auto event : rank.*list) {
        if constexpr (requires { event.process; }) {
          event.process = process_(event.process);
        }
        if constexpr (requires { event.device; }) {
          event.device = device_(event.device);
        }
        (whole_.*list).push_back(event);
      }
    };
    (take_list(lists), ...);
  }

  Trace whole_;
  Renumbering process_;
  Renumbering device_;
};

}  // namespace

Trace join_ranks(std::vector<Trace> ranks) {
  if (ranks.size() == 1) {
    return std::move(ranks.front());
  }
  const std::vector<Nanos> offsets = clock_offsets(ranks);
  TraceJoiner joiner(ranks.front());
  for (std::size_t place = 0; place < ranks.size(); ++place) {
    joiner.add(std::move(ranks[place]), offsets[place]);
  }
  Trace whole = std::move(joiner).result();
  if (const std::string missing = missing_ranks(whole);
      !missing.empty() && 2 * std::ssize(ranks) > whole.world_size) {
    whole.losses.push_back(
        {fmt::format("there is no trace of {}, in a job of {}", missing, whole.world_size),
         "have every rank write its trace, and let the glob match them all"});
  }
  return whole;
}

}  // namespace perfgate
