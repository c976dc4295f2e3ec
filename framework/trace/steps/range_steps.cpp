#include "framework/trace/steps/range_steps.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <numeric>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "framework/model/per_name.hpp"
#include "framework/trace/phases.hpp"
#include "framework/trace/steps/rhythm.hpp"
#include "framework/trace/steps/warm_up.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate {
namespace {

/// Fewer repetitions than this may be chance.
constexpr std::size_t k_fewest_occurrences = 3;

using Kind = StepMarker::Kind;
/// By the name that a marker has.
using Occurrences = std::map<std::string, std::vector<const Span*>>;

/// "jit_step" for "XlaModule:#hlo_module=jit_step,program_id=7#"; empty for any other range.
std::string xla_program(std::string_view range) {
  constexpr std::string_view key = "hlo_module=";
  const std::size_t at = range.find(key);
  if (!range.starts_with("XlaModule") || at == std::string_view::npos) {
    return "";
  }
  range.remove_prefix(at + key.size());
  return without_numbers(range.substr(0, range.find_first_of(",#")));
}

/// Of each process, but for those that serve to compile or autotune.
std::map<ProcessId, Occurrences> occurrences_of(const Trace& trace, Kind kind) {
  std::map<ProcessId, IntervalSet> preparing = preparation_times(trace);
  PerName name_of(trace.names, kind == Kind::xla ? xla_program : without_numbers);
  std::map<ProcessId, Occurrences> all;
  for (const Span& range : spans_of(trace, SpanKind::range)) {
    if (const std::string& name = name_of(range.name);
        !name.empty() && (kind == Kind::xla || is_programs_own(trace, range)) &&
        !preparing[range.process].find(range.time.start)) {
      all[range.process][name].push_back(&range);
    }
  }
  for (auto& [process, own] : all) {
    std::erase_if(own,
                  [](const auto& entry) { return entry.second.size() < k_fewest_occurrences; });
  }
  return all;
}

/// Whether their numbers start over so soon that they count the layers of a pass.
bool count_layers(const std::vector<const Span*>& ranges) {
  std::set<NameId> names;
  for (const Span* range : ranges) {
    names.insert(range->name);
  }
  const std::size_t passes = ranges.size() / names.size();
  return names.size() > 1 && passes >= k_fewest_occurrences && names.size() < 5 * passes;
}

/// A range that some turns of a loop have, as a checkpoint, is no loop around that one.
void drop_occasional(Occurrences& occurrences) {
  const auto lies_in = [](const Span* range, const std::vector<const Span*>& others) {
    const auto later = std::ranges::upper_bound(
        others, range->time.start, {}, [](const Span* other) { return other->time.start; });
    return later != others.begin() && (*std::prev(later))->time.end >= range->time.end;
  };
  const auto most = std::ranges::max_element(occurrences, {}, [](const auto& entry) {
    return std::accumulate(
        entry.second.begin(), entry.second.end(), Nanos{},
        [](Nanos sum, const Span* range) { return sum + range->time.duration(); });
  });
  std::erase_if(occurrences, [&](const auto& entry) {
    return entry.second.size() < most->second.size() &&
           std::ranges::all_of(
               entry.second, [&](const Span* one) { return lies_in(one, most->second); });
  });
}

/// Empty if none is in step with the work.
std::string by_launches(const Occurrences& occurrences, const LaunchSequence& sequence, Kind kind) {
  struct Candidate {
    std::string_view name;
    std::vector<std::uint32_t> beats;
    double work_inside = 0;
  };
  std::vector<Candidate> candidates;
  for (const auto& [name, ranges] : occurrences) {
    Candidate& candidate = candidates.emplace_back(Candidate{name});
    for (const Span* range : ranges) {
      const Interval& time = range->time;
      const std::uint32_t start = candidate.beats.emplace_back(sequence.position_at(time.start));
      candidate.work_inside += sequence.work_between(start, sequence.position_at(time.end));
    }
  }
  // Of the ranges that a step has once, the one around most of its work names it best.
  std::ranges::stable_sort(candidates, std::greater<>(), &Candidate::work_inside);
  std::vector<Rhythm> rhythms;
  rhythms.reserve(candidates.size());
  for (const Candidate& candidate : candidates) {
    rhythms.push_back(rhythm_of(candidate.beats, sequence));
  }
  const Rhythm* loop = main_loop(loops_among(rhythms), sequence);
  if (loop == nullptr) {
    return "";
  }
  const std::string name(candidates[loop - rhythms.data()].name);
  const bool are_layers = kind == Kind::range && count_layers(occurrences.at(name)) &&
                          !host_takes_part(*loop, sequence);
  return are_layers ? "" : name;
}

/// The rarest of those that recur through half of the time in ranges, unless another occurs far
/// more often within each of its turns than it does itself. Empty if there is none.
std::string by_times(const Trace& trace, const std::map<ProcessId, Occurrences>& all) {
  Interval marked{Nanos::max(), Nanos::min()};
  for (const Span& range : spans_of(trace, SpanKind::range)) {
    marked = {std::min(marked.start, range.time.start), std::max(marked.end, range.time.end)};
  }
  std::vector<std::tuple<std::size_t, Nanos, std::string_view>> loops;
  for (const auto& [process, own] : all) {
    for (const auto& [name, ranges] : own) {
      Nanos length{};
      for (const Span* range : ranges) {
        length += range->time.duration();
      }
      if (ranges.back()->time.end - ranges.front()->time.start >= marked.duration() / 2) {
        loops.emplace_back(ranges.size(), -length, name);
      }
    }
  }
  std::ranges::sort(loops);
  std::string_view chosen;
  for (std::size_t turns = 0; const auto& [count, length, name] : loops) {
    if (count >= 5 * turns * turns) {
      std::tie(turns, chosen) = std::tie(count, name);
    }
  }
  return std::string(chosen);
}

}  // namespace

bool is_programs_own(const Trace& trace, const Span& range) {
  constexpr auto signs = std::to_array<std::string_view>(
      {"aten::", "autograd::", "nccl", "cub::", "thrust::", "cublas", "cudnn", "Xla", "Thunk:"});
  const std::string& name = trace.names[range.name];
  // As PyTorch's emit_nvtx names operators.
  const bool is_operator =
      name.find(", seq = ") != std::string::npos || name.find(", op_id = ") != std::string::npos;
  return trace.names[range.domain] != wire::k_own_domain && !is_operator &&
         std::ranges::none_of(signs, [&](std::string_view sign) { return name.starts_with(sign); });
}

std::optional<StepMarker> repeated_range(const Trace& trace, const LaunchSequences& sequences) {
  for (const Kind kind : {Kind::xla, Kind::range}) {
    std::map<ProcessId, Occurrences> all = occurrences_of(trace, kind);
    for (auto& [process, own] : all) {
      drop_occasional(own);
    }
    std::string name = sequences.empty()
                           ? by_times(trace, all)
                           : by_launches(all[sequences.front().process], sequences.front(), kind);
    if (!name.empty()) {
      return StepMarker{kind, std::move(name)};
    }
  }
  return std::nullopt;
}

Steps marked_steps(const Trace& trace, const StepMarker& marker) {
  Steps steps;
  for (const auto& [process, own] : occurrences_of(trace, marker.kind)) {
    if (const auto found = own.find(marker.name); found != own.end()) {
      std::vector<Interval>& times = steps.times[process];
      std::ranges::transform(found->second, std::back_inserter(times), &Span::time);
      std::ranges::stable_sort(times, {}, &Interval::end);
      for (std::size_t i = 1; i < times.size(); ++i) {
        times[i].start = times[i - 1].end;
      }
      steps.marker = marker;
    }
  }
  return steps;
}

}  // namespace perfgate
