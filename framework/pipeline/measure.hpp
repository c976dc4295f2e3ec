#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "framework/gate/schedule.hpp"
#include "framework/model/suite.hpp"
#include "framework/runner/sources/trace_source.hpp"
#include "framework/sampling/run_builder.hpp"

namespace perfgate {

/// Told what a workload is about to do: "setup", "run 2 of at most 15".
using Progress = std::function<void(const Workload&, std::string_view step)>;

/// A workload that is being measured, one fresh process a sample. Whatever goes wrong becomes the
/// Run's problem, after which nothing more is run; only an interrupt is thrown.
class Measurement {
 public:
  /// Runs the setup and the warm-ups. Logs go to `out`. In a paired run, `side` names the side in
  /// progress and logs. `workload` must outlive this.
  Measurement(const Workload& workload, const Path& out, const Progress& progress,
              const std::string& side = "");

  /// The suite's, or for recorded files, their number.
  RunLimits limits() const { return source_.limits(); }
  const Run& so_far() const { return run_; }
  bool failed() const { return run_.problem.has_value(); }

  void take(RunKind kind);

  /// Under `counters = "explain"`, reads what can explain a change in `kernels`, which are raw
  /// names. A failure only leaves its reason in the Run.
  void explain(const std::vector<std::string>& kernels);

  /// The Run as it is judged.
  Run finish() const;

 private:
  void attempt(const std::function<void()>& step);
  /// Returns why `use` got no valid trace of a counter run, if so.
  std::optional<std::string> try_counters(const CounterRequest& request, const std::string& label,
                                          const std::function<void(const Trace&)>& use);

  const Workload* workload_;
  std::function<void(std::string_view)> announce_;
  TraceSource source_;
  RunBuilder builder_;
  Run run_;
  bool counters_failed_ = false;
};

/// Takes `runs.max` runs of each kind that the workload's budgets use, and any counters that are to
/// explain later changes.
Run measure_fully(const Workload& workload, const Path& out, const Progress& progress);

/// `run` as it is stored, with a problem if it lacks a figure that one of the workload's budgets
/// gates on. Such a run has a report to give, but must not become a baseline.
Run vetted_for_blessing(Run run, const Workload& workload);

}  // namespace perfgate
