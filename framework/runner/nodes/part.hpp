#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/provenance.hpp"
#include "framework/model/rank_summary.hpp"
#include "framework/model/sample.hpp"
#include "framework/model/suite.hpp"
#include "framework/runner/gpu/disturbance.hpp"
#include "framework/runner/sources/record.hpp"

/// What a gate and its `perfgate node`s tell each other. Nothing here is a time of day, so their
/// clocks need not agree.
namespace perfgate {

/// A process's place among those that one call of a launcher started.
struct Numbering {
  /// The same for all of them.
  std::string call;
  int index = 0;
  int size = 0;

  bool operator==(const Numbering&) const = default;
};

/// What the gate wants of one run.
struct Order {
  /// No other run has it.
  std::string run;
  RunKind kind{};
  Capture::Cuda cuda{};
  /// Only what says how to measure is passed on: neither its command nor its environment.
  Workload workload;
  /// The `Provenance::gpu` of earlier runs.
  std::string gpu;
  /// The gate's own, which its children inherit, but which say nothing of them.
  std::vector<Numbering> inherited;
  /// In a paired run, the roots of this side and of the other.
  std::string own_tree;
  std::string other_tree;
};

/// Says that a part has begun.
struct Arrival {
  std::string run;
  std::string node;
  std::optional<Numbering> task;
  /// The launcher's list of its nodes, if it gives one.
  std::string node_list;
  /// How many parts start together, where no launcher numbers them.
  int parts = 0;

  /// "node2", or "node2 (task 5)".
  std::string label() const;
};

/// The lengths of a scope's repetitions, in a bounded size.
struct Lengths {
  std::size_t count = 0;
  /// All of them, or as many as stand for them; the shortest first.
  std::vector<Nanos> values;
};

/// When a part ran, on a clock that ticks whenever another is done. It came after those whose `end`
/// is less than its `start`.
struct Tenure {
  int start = 0;
  int end = 0;
};

/// One node's or container's share of a run, summarised where it was recorded.
struct Part {
  /// How much of it the window holds. Only the parts with the most are measured.
  enum class Cover { nothing, run_without_steps, window };

  std::string run;
  /// Why it cannot be trusted. The rest is then empty.
  std::optional<Problem> problem;
  /// Whether that is only because the gate or the launcher ended it.
  bool was_stopped = false;

  Tenure tenure;
  Cover cover{};
  /// If that is nothing, why. `sample` then has only the figures of its processes.
  Problem why_uncovered;
  Sample sample;
  /// As JSON, since that of only one part is read.
  std::string illustration;
  std::vector<RankSummary> ranks;
  Lengths steps;
  std::map<Subject, Lengths> occurrences;
  /// The reasons for which a figure is missing although there was something to measure.
  std::set<std::string> blind_spots;

  /// What `Sampler` made of the order's window and of the trace.
  Window window;
  Provenance provenance;
  /// The UUIDs of the GPUs that it worked on.
  std::set<std::string> gpus;
  std::vector<GpuUse> gpu_uses;
  bool used_cuda = false;
  bool ran_python = false;
  /// Whether it was ended at `max_steps`.
  bool was_ended = false;
};

/// An Order, an Arrival or a Part as the bytes of a file, with a checksum.
template <typename Message>
std::string pack(const Message& message);

/// Throws an Error without a place if they are damaged, or from a perfgate that differs from this.
template <typename Message>
Message unpack(std::string_view bytes);

}  // namespace perfgate
