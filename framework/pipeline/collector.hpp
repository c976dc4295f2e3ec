#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "framework/runner/sources/launcher.hpp"
#include "framework/sampling/measurement_builder.hpp"
#include "framework/sampling/sample_source.hpp"

namespace perfgate {

/// Told what a workload is about to do: "setup", "run 2 of at most 15".
using Progress = std::function<void(const Workload&, std::string_view step)>;

/// For `workload`'s steps. In a paired run, `side` names the side.
Announce announcer(const Progress& progress, const Workload& workload,
                   const std::string& side = "");

/// The end of a line of progress: how long the certain or else the likely ones of `orders` will
/// take, or without any, how long all may, with `added` rounds. Empty if it is not worth a word.
std::string time_left(std::span<const RunOrder> orders, Nanos each, std::size_t added = 0);

/// Collects one workload's samples. Whatever goes wrong becomes the Measurement's problem, after
/// which nothing more is run; only an interrupt is thrown.
class Collector {
 public:
  /// Has `source` set up and warm up. `workload` must outlive this.
  Collector(const Workload& workload, std::unique_ptr<SampleSource> source, Announce announce);
  /// With the source that the workload asks for, whose logs go to `out`.
  Collector(const Workload& workload, const Path& out, const Progress& progress,
            const std::string& side = "");

  const Workload& workload() const { return *workload_; }
  RunLimits limits() const { return source_->limits(); }
  /// It stays at one address, but its records do not outlast `take`.
  const Measurement& so_far() const { return measurement_; }
  /// Whether the deadline came once it had a sample. That is no failure, but no run can follow.
  bool is_out_of_time() const { return measurement_.cut_short_of.has_value(); }
  void run_out_of_time() { measurement_.cut_short_of = limits().min; }
  /// How long the latest run took that started by itself.
  Nanos last_run_time() const { return last_run_time_; }
  /// How many runs were started, with those that gave no sample.
  std::size_t rounds() const { return rounds_; }
  bool failed() const { return measurement_.problem.has_value(); }

  /// Has steps be found by the `marker` of another measurement, unless there has been a run.
  void follow(const std::optional<StepMarker>& marker);
  /// `left` ends the line of progress.
  void take(RunKind kind, std::string_view left = {});
  /// As `SampleSource::take_ahead`.
  std::vector<RunKind> take_ahead(std::span<const RunOrder> wanted, Collector* partner);

  /// Under `counters = "explain"`, reads what can explain a change in `kernels`, which are raw
  /// names. A failure only leaves its reason in the Measurement.
  void explain(const std::vector<std::string>& kernels);

  /// Has `locate` start no run, for want of time.
  void forgo_origin_run();

  /// Gets origins if `locate` allows, from a run of their own unless one has given them, and marks
  /// what changed since `baseline`, which may be null. A failure only leaves its reason in the
  /// Measurement. No other run may follow.
  void locate(const Measurement* baseline);

 private:
  void expect_batch(std::span<const RunKind> kinds);
  /// From `builder_`, once that has a new sample.
  void rebuild();
  void attempt(const std::function<void()>& step);
  /// Why `step` got no valid counter or origin run; empty if it did.
  std::string try_run(const std::function<void()>& step) const;

  const Workload* workload_;
  std::unique_ptr<SampleSource> source_;
  Announce announce_;
  MeasurementBuilder builder_;
  Measurement measurement_;
  /// The runs that were taken ahead, and not yet added.
  std::size_t ahead_ = 0;
  /// How many runs of a kind there were before the latest of it, or before their batch.
  std::map<RunKind, int> runs_before_;
  Nanos last_run_time_{};
  std::size_t rounds_ = 0;
};

}  // namespace perfgate
