#include "framework/trace/timeline_excerpt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "framework/model/cached_lookup.hpp"
#include "framework/trace/excerpt_row.hpp"
#include "framework/trace/occurrences.hpp"
#include "framework/trace/operations_by_start.hpp"

namespace perfgate {
namespace {

using Bars = std::vector<Excerpt::Bar>;

/// The names of bars that have none in the trace, whose ids follow the trace's own. The first are
/// in the order of CopyKind.
constexpr auto k_extra_names =
    std::to_array<std::string_view>({"copy", "copy to device", "copy to host", "copy within device",
                                     "copy between devices", "memset", "graph"});
constexpr std::size_t k_memset_name = k_extra_names.size() - 2;
constexpr std::size_t k_graph_name = k_extra_names.size() - 1;

/// A stream or one sort of a thread's events, in the order in which they are shown.
struct Track {
  enum class Sort { stream, ranges, calls, os_calls };

  bool on_host = false;
  ProcessId process = 0;
  /// A device or a thread.
  std::uint32_t owner = 0;
  Sort sort = Sort::stream;
  std::uint32_t stream = 0;

  auto operator<=>(const Track&) const = default;

  std::string title() const {
    static constexpr EnumNames<Sort, 4> sorts{{"stream", "ranges", "CUDA", "OS"}};
    return on_host ? fmt::format("thread {} {}", owner, sorts.of(sort))
                   : fmt::format("GPU {} stream {}", owner, stream);
  }
};

/// Puts each bar of a track in the first row that is free, so that nested ranges stack.
class Stack {
 public:
  /// Bars must come in the order of their starts.
  void add(Interval time, NameId name, Excerpt::Kind kind, Nanos grain) {
    if (!tied_.empty() && tied_.front().time.start != time.start) {
      settle(grain);
    }
    Excerpt::Bar& bar = tied_.emplace_back();
    bar.time = time;
    bar.name = name;
    bar.kind = kind;
  }

  /// Adds as many rows as `excerpt` has room for.
  void finish(Excerpt& excerpt, const std::string& title) {
    settle(excerpt.grain);
    excerpt.events += events_;
    excerpt.left_out += events_;
    for (ExcerptRow& row : rows_) {
      if (excerpt.lanes.size() < k_most_excerpt_lanes) {
        excerpt.left_out -= row.events;
        excerpt.lanes.push_back({title, std::move(row.bars)});
      }
    }
  }

 private:
  void settle(Nanos grain) {
    if (tied_.size() > 1) {
      std::ranges::stable_sort(tied_, std::greater<>(),
                               [](const Excerpt::Bar& bar) { return bar.time.end; });
    }
    for (const Excerpt::Bar& bar : tied_) {
      auto row = rows_.begin();
      while (row != rows_.end() && row->bars.back().time.end > bar.time.start) {
        ++row;
      }
      if (row != rows_.end()) {
        row->add(bar, grain);
      } else if (rows_.size() < k_most_excerpt_lanes) {
        rows_.emplace_back().add(bar, grain);
      }
    }
    events_ += tied_.size();
    tied_.clear();
  }

  std::vector<ExcerptRow> rows_;
  /// Those that share the latest start, of which the longest is to go first.
  Bars tied_;
  std::size_t events_ = 0;
};

bool touches(const Interval& time, const Interval& span) {
  return time.start < span.end && (time.end > span.start || time.start == span.start);
}

/// From the first of `events` that touches `span` to the last that might.
template <typename Event>
std::span<const Event> near(const std::vector<Event>& events, const Interval& span) {
  const auto end = std::ranges::partition_point(
      events, [&](const Event& event) { return event.time.start < span.end; });
  return {std::find_if(events.begin(), end,
                       [&](const Event& event) { return touches(event.time, span); }),
          end};
}

/// The part of a trace around `span`.
struct Stretch {
  const Trace& trace;
  Interval span;
  std::span<const Kernel> kernels = near(trace.kernels, span);
  std::span<const Copy> copies = near(trace.copies, span);
  std::span<const Memset> memsets = near(trace.memsets, span);
  std::span<const GraphRun> graph_runs = near(trace.graph_runs, span);
  std::span<const Span> calls = near(trace.calls, span);
  std::span<const Span> spans = near(trace.spans, span);
};

/// A kind and a name.
using Look = std::pair<Excerpt::Kind, std::size_t>;

Look look_of(const Kernel& kernel, const Names& /*names*/) {
  return {Excerpt::Kind::kernel, kernel.name};
}

Look look_of(const GraphRun& /*graph*/, const Names& names) {
  return {Excerpt::Kind::kernel, names.size() + k_graph_name};
}

Look look_of(const Copy& copy, const Names& names) {
  return {Excerpt::Kind::copy, names.size() + static_cast<std::size_t>(copy.kind)};
}

Look look_of(const Memset& /*memset*/, const Names& names) {
  return {Excerpt::Kind::copy, names.size() + k_memset_name};
}

std::pair<Track::Sort, Excerpt::Kind> place_of(SpanKind kind) {
  if (is_cuda_call(kind)) {
    return {Track::Sort::calls, kind == SpanKind::sync ? Excerpt::Kind::sync : Excerpt::Kind::call};
  }
  return is_range(kind) ? std::pair(Track::Sort::ranges, Excerpt::Kind::range)
                        : std::pair(Track::Sort::os_calls, Excerpt::Kind::os_call);
}

std::map<Track, Stack> stack_tracks(const Stretch& stretch, Nanos grain) {
  std::map<Track, Stack> stacks;
  CachedLookup stack_of(stacks);
  const auto add = [&, span = stretch.span](const Track& track, const Interval& time, Look look) {
    if (touches(time, span)) {
      const Interval shifted{time.start - span.start, time.end - span.start};
      stack_of[track].add(shifted, static_cast<NameId>(look.second), look.first, grain);
    }
  };
  for_each_operation_by_start(stretch, [&](const auto& work) {
    add({false, work.process, work.device, Track::Sort::stream, work.stream}, work.time,
        look_of(work, stretch.trace.names));
  });
  for_each_span(stretch, [&](const Span& event) {
    if (event.kind != SpanKind::mark && !is_host_sample(event.kind)) {
      const auto [sort, kind] = place_of(event.kind);
      add({true, event.process, event.thread, sort}, event.time, {kind, event.name});
    }
  });
  return stacks;
}

/// Bars are joined as they come, so that millions of events are never held one by one.
Excerpt draw(const Stretch& stretch, Nanos grain) {
  Excerpt excerpt{.length = stretch.span.duration(), .grain = grain};
  std::map<Track, Stack> stacks = stack_tracks(stretch, grain);
  const bool one_process = std::ranges::all_of(stacks, [&](const auto& entry) {
    return entry.first.process == stacks.begin()->first.process;
  });
  for (auto& [track, stack] : stacks) {
    stack.finish(excerpt, one_process ? track.title()
                                      : fmt::format("pid {} {}", track.process, track.title()));
  }
  return excerpt;
}

/// The finest at which the start of `stretch` keeps to its share of the bars. Trying that alone
/// saves drawing millions of events several times.
Nanos likely_grain(const Stretch& stretch) {
  constexpr int parts = 64;
  const Nanos length = stretch.span.duration();
  const Stretch start{stretch.trace, {stretch.span.start, stretch.span.start + length / parts}};
  Nanos grain = length / static_cast<Nanos::rep>(k_most_excerpt_bars) + Nanos{1};
  while (grain < length / parts && bars_in(draw(start, grain)) * parts > k_most_excerpt_bars) {
    grain *= 2;
  }
  return grain;
}

Excerpt draw_within_bounds(const Stretch& stretch) {
  for (Nanos grain = likely_grain(stretch);; grain *= 2) {
    Excerpt excerpt = draw(stretch, grain);
    if (excerpt.events - excerpt.left_out <= k_most_excerpt_bars) {
      return draw(stretch, Nanos{});
    }
    if (bars_in(excerpt) <= k_most_excerpt_bars) {
      return excerpt;
    }
  }
}

void keep_used_names(Excerpt& excerpt, const Names& names) {
  std::vector<std::optional<std::uint32_t>> kept(names.size() + k_extra_names.size());
  for (Excerpt::Lane& lane : excerpt.lanes) {
    for (Excerpt::Bar& bar : lane.bars) {
      std::optional<std::uint32_t>& index = kept.at(bar.name);
      if (!index) {
        index = static_cast<std::uint32_t>(excerpt.names.size());
        excerpt.names.emplace_back(bar.name < names.size()
                                       ? std::string_view(names[bar.name])
                                       : k_extra_names[bar.name - names.size()]);
      }
      bar.name = *index;
    }
  }
}

}  // namespace

std::shared_ptr<const Excerpt> excerpt_of(const TraceView& window) {
  std::optional<Interval> span = window.extent.hull();
  const std::vector<Interval>& steps = timed_steps(window).times;
  if (!steps.empty()) {
    std::vector<Interval> by_length = steps;
    std::ranges::stable_sort(by_length, {}, &Interval::duration);
    span = by_length[(steps.size() - 1) / 2];
  }
  Excerpt excerpt = span ? draw_within_bounds({*window.trace, *span}) : Excerpt();
  if (excerpt.events == 0) {
    return nullptr;
  }
  if (!steps.empty()) {
    excerpt.step = static_cast<std::size_t>(std::ranges::find(steps, *span) - steps.begin()) + 1;
    excerpt.steps = steps.size();
  }
  keep_used_names(excerpt, window.trace->names);
  return std::make_shared<const Excerpt>(std::move(excerpt));
}

}  // namespace perfgate
