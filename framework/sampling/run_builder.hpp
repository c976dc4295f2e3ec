#pragma once

#include <map>
#include <vector>

#include "framework/model/run.hpp"
#include "framework/sampling/counter_sample.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// Collects the runs of one workload, of every kind, into one Run.
class RunBuilder {
 public:
  /// `empty` has the Run's names and no samples. Without `allow_light`, no series gets light ones.
  RunBuilder(Run empty, Window window, std::vector<Scope> scopes, bool allow_light);

  /// Throws InvalidRun as `valid_window` and `add_window` do. The first run must be a traced one.
  void add(RunKind kind, const Trace& trace);

  /// Has counter runs give the series of `budget`.
  void expect_counter(const Budget& budget);
  /// Marks those series as missing, and why.
  void give_up_counters(const std::string& why);

  /// Everything so far. `Series::light` is present, if perhaps empty, wherever light runs serve.
  ///
  /// They cannot see where the last work of a window or range ends, so they serve only where traced
  /// runs show little of it left in flight at the close.
  Run build() const;

 private:
  void note_work_in_flight(const TraceView& window);
  void note_kernels(const TraceView& window);
  Series counter_series(const Series& expected) const;
  bool closes_promptly(const Scope& scope) const;
  std::optional<std::vector<double>> light_samples(const Series& series) const;
  std::optional<std::vector<double>> seen_by_light_runs(std::string_view metric,
                                                        const Scope& scope) const;

  Window window_;
  std::vector<Scope> scopes_;
  bool allow_light_;
  Run traced_;
  Run light_;
  Run counted_;
  std::vector<Series> expected_counters_;
  KernelCounters kernel_counters_;
  /// Of the scopes with a counter.
  TracedScopes traced_scopes_;
  /// For each traced run, the share of a scope's length that came after it had closed.
  std::map<Scope, std::vector<double>> in_flight_;
};

}  // namespace perfgate
