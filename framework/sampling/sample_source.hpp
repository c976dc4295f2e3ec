#pragma once

#include <functional>
#include <span>
#include <vector>

#include "framework/model/counters.hpp"
#include "framework/model/problem.hpp"
#include "framework/model/provenance.hpp"
#include "framework/model/sample.hpp"
#include "framework/model/suite.hpp"
#include "framework/sampling/run_order.hpp"

namespace perfgate {

/// Rounds of runs, of one a side, that start at once.
struct BatchSize {
  std::size_t rounds = 0;
  /// How many the source needs beyond those that are wanted of it, now or later.
  std::size_t added_rounds = 0;
  /// About what each takes.
  Nanos each{};
};

using AnnounceBatch = std::function<void(std::string_view what, const BatchSize& size)>;

/// Gives one workload's samples, one a run. Each step throws InvalidRun if the workload fails or
/// its run cannot be trusted, and an Error for bad input.
class SampleSource {
 public:
  virtual ~SampleSource() = default;

  /// These come first, once each.
  virtual void set_up() {}
  virtual void warm_up() {}

  /// Run `number` of its kind, from 1. The first is a traced one. Light runs are asked for only if
  /// samples have `subjects::k_close`.
  virtual Sample take(RunKind kind, int number) = 0;

  /// After a first run: takes some of `wanted` at once, with those of `partner`, which may be null,
  /// so that they start up together or take turns. Returns the kinds that `take` then has ready on
  /// both, in order; none if runs must be taken one by one.
  virtual std::vector<RunKind> take_ahead(std::span<const RunOrder> /*wanted*/,
                                          SampleSource* /*partner*/,
                                          const AnnounceBatch& /*on_start*/) {
    return {};
  }

  /// Has steps be found as the other side's were, if they can be. It counts before the first run.
  virtual void follow(const StepMarker&) {}
  /// The counters of kernels, from a run of its own; none from a source that cannot read any.
  virtual Sample explain(const CounterRequest&) { return {}; }

  /// Where time and work come from, by a run of its own that leaves no mark on any verdict; nothing
  /// from a source that is not expected to know.
  virtual std::optional<Origins> locate() { return std::nullopt; }

  /// How many runs of a kind it is to give.
  virtual RunLimits limits() const = 0;

  /// As far as the runs so far have shown it.
  virtual Provenance provenance() const = 0;

  /// A `problem` of the last step, with the log or file that shows it.
  virtual Problem with_origin(Problem problem) const { return problem; }
};

}  // namespace perfgate
