#include "framework/importers/chrome/launches.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <vector>

namespace perfgate::chrome {
namespace {

void drop_nested_calls(std::vector<Span>& calls) {
  std::ranges::sort(calls, {}, [](const Span& call) {
    return std::tuple(call.correlation, call.process, call.time.start, -call.time.end, call.name);
  });
  // Times in whole microseconds can make the inner call seem to end later, so only its start
  // counts.
  const auto encloses = [](const Span& outer, const Span& inner) {
    return outer.correlation != 0 && outer.correlation == inner.correlation &&
           outer.process == inner.process && inner.time.start <= outer.time.end;
  };
  auto kept = calls.begin();
  for (const Span& call : calls) {
    if (kept == calls.begin() || !encloses(kept[-1], call)) {
      *kept++ = call;
    }
  }
  calls.erase(kept, calls.end());
}

/// Ids in the order of their first appearance. A merge puts one rank's events after another's.
class FileOrder {
 public:
  void add(std::uint32_t id) { places_.try_emplace(id, places_.size()); }
  std::size_t of(std::uint32_t id) const { return places_.at(id); }
  std::size_t size() const { return places_.size(); }

 private:
  std::map<std::uint32_t, std::size_t> places_;
};

/// Finds the process that launched an operation. Every process counts its correlation ids from the
/// same start, so in a merge they collide; within a labelled rank they do not.
class Launchers {
 public:
  Launchers(const Trace& trace, const MergedRanks& ranks, const FileOrder& processes)
      : ranks_(&ranks) {
    for (const Span& call : trace.calls) {
      // Of calls that are not CUDA's, such as HIP's, we cannot tell which launch.
      if (call.correlation != 0 &&
          (wire::asks_for_work(call.kind) || !trace.names[call.name].starts_with("cu"))) {
        candidates_.push_back({{ranks.of_process(call.process), call.correlation}, &call});
      }
    }
    std::ranges::stable_sort(candidates_, {}, [&](const Candidate& candidate) {
      return std::pair(candidate.key, processes.of(candidate.call->process));
    });
    find_owners(trace, processes);
  }

  /// To be asked once of each operation, in the file's order.
  std::optional<ProcessId> take(const Operation& work) {
    const std::span<const Candidate> found = candidates_for(work);
    if (found.size() < 2) {
      return found.empty() ? std::nullopt : std::optional(found.front().call->process);
    }
    // Where ranks share a device, their launches of one kernel each come in the same order.
    Sharing& sharing = sharing_[{work.device, work.correlation}];
    if (sharing.operations == found.size() && found.front().call->kind != SpanKind::graph_launch) {
      return found[sharing.taken++].call->process;
    }
    const auto owner = owners_.find(work.device);
    const auto unlikeliness = [&](const Candidate& candidate) {
      const Span& call = *candidate.call;
      const Nanos wait = work.time.start - call.time.start;
      return std::tuple(owner == owners_.end() || owner->second != call.process, wait < Nanos(0),
                        std::chrono::abs(wait));
    };
    return std::ranges::min(found, {}, unlikeliness).call->process;
  }

 private:
  struct Candidate {
    std::pair<MergedRanks::Rank, std::uint32_t> key;
    const Span* call;
  };
  struct Sharing {
    std::size_t operations = 0;
    std::size_t taken = 0;
  };

  std::span<const Candidate> candidates_for(const Operation& work) const {
    return std::ranges::equal_range(candidates_,
                                    std::pair(ranks_->of_device(work.device), work.correlation), {},
                                    &Candidate::key);
  }

  /// Pairs devices with processes, first those where most of the work follows a call with its id.
  /// Ranks in lockstep explain each other's work equally well, and then the file's order decides.
  void find_owners(const Trace& trace, const FileOrder& processes) {
    FileOrder devices;
    std::map<std::pair<DeviceId, ProcessId>, std::int64_t> explained;
    for_each_operation(trace, [&](const Operation& work) {
      devices.add(work.device);
      const std::span<const Candidate> found = candidates_for(work);
      if (found.size() > 1) {
        ++sharing_[{work.device, work.correlation}].operations;
      }
      for (const auto& [key, call] : found) {
        explained[{work.device, call->process}] += call->time.start <= work.time.start ? 1 : 0;
      }
    });
    std::vector<std::pair<std::pair<DeviceId, ProcessId>, std::int64_t>> pairs(explained.begin(),
                                                                               explained.end());
    std::ranges::sort(pairs, {}, [&](const auto& entry) {
      const auto [device, process] = entry.first;
      return std::tuple(-entry.second, devices.of(device), processes.of(process));
    });
    std::set<ProcessId> paired;
    for (const auto& [pair, count] : pairs) {
      if (!owners_.contains(pair.first) && paired.insert(pair.second).second) {
        owners_.insert(pair);
      }
    }
    // A process without a device of its own shares one, and then only the times can tell.
    const auto is_paired = [&](const auto& entry) { return paired.contains(entry.first.second); };
    if (!std::ranges::all_of(pairs, is_paired)) {
      owners_.clear();
    }
  }

  const MergedRanks* ranks_;
  std::vector<Candidate> candidates_;
  std::map<DeviceId, ProcessId> owners_;
  /// By device and id, where several calls have that id.
  std::map<std::pair<DeviceId, std::uint32_t>, Sharing> sharing_;
};

}  // namespace

void infer_launches(Trace& trace, const MergedRanks& ranks) {
  FileOrder processes;
  std::map<MergedRanks::Rank, ProcessId> first_of_rank;
  const auto add_process = [&](const Span& event) {
    processes.add(event.process);
    first_of_rank.try_emplace(ranks.of_process(event.process), event.process);
  };
  std::ranges::for_each(trace.calls, add_process);
  std::ranges::for_each(ranges_of(trace), add_process);
  drop_nested_calls(trace.calls);

  std::map<DeviceId, ProcessId> users;
  std::vector<Operation*> orphans;
  // With one process there is nothing to look up.
  auto launchers =
      processes.size() > 1 ? std::make_optional<Launchers>(trace, ranks, processes) : std::nullopt;
  for_each_operation(trace, [&](Operation& work) {
    if (const auto process = launchers ? launchers->take(work) : std::nullopt) {
      work.process = users[work.device] = *process;
    } else {
      orphans.push_back(&work);
    }
  });
  for (Operation* orphan : orphans) {
    orphan->process =
        users.try_emplace(orphan->device, first_of_rank[ranks.of_device(orphan->device)])
            .first->second;
  }
}

}  // namespace perfgate::chrome
