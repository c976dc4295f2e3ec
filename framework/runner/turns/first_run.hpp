#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "framework/model/sample.hpp"
#include "framework/model/suite.hpp"
#include "framework/runner/turns/cue_channel.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// Where a run can wait, once it has started up beside others, for the machine to be its own.
struct Hold {
  CueSpec cue;
  /// The event at which it waits.
  std::uint64_t opens = 0;
  /// That after which nothing is measured, so that it can leave beside others; and how many such
  /// events there are in all, if that is still so.
  std::optional<std::uint64_t> closes;
  std::uint64_t events = 0;
  /// How long it takes to get there, and to leave once it `closes`.
  Nanos start_up{};
  Nanos leaving{};
};

/// How a run's steps can be seen as they happen.
struct LiveSteps {
  CueSpec cue;
  /// The event at which each step of the window starts, and that at which the last one ends.
  std::vector<std::uint64_t> bounds;
  /// The fewest steps that make a turn.
  std::size_t in_turn = 0;

  std::size_t turns() const { return (bounds.size() - 1) / in_turn; }
};

/// What a workload's first run, which has the machine to itself, tells of running it beside others.
struct FirstRun {
  /// Absent if that would not pay, or would change a figure that has a budget.
  std::optional<Hold> hold;
  /// Likewise, before it takes any of the GPU's memory. It may be the same.
  std::optional<Hold> hold_before_cuda;
  /// If absent, `why_no_turns` has a phrase.
  std::optional<LiveSteps> steps;
  std::string why_no_turns;

  Nanos lifetime{};
  /// Whether it runs tests or benchmarks.
  bool has_cases = false;
  /// What one run takes, in bytes.
  double host_memory = 0;
  double gpu_memory = 0;
  std::vector<Device> gpus;
  /// The figures of the whole workload.
  Sample::Entry figures;

  /// The part of its lifetime that runs spend side by side.
  Nanos shared_time() const { return hold ? hold->start_up + hold->leaving : Nanos{}; }
};

/// Absent if it was not measured.
std::optional<double> value_in(const Sample::Entry& entry, const char* metric);

/// `window` is that of a traced run, as `spec` selected it, and gave `sample`.
FirstRun learn_from(const TraceView& window, const Window& spec, const Workload& workload,
                    const Sample& sample);

}  // namespace perfgate
