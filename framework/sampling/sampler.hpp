#pragma once

#include <map>
#include <vector>

#include "framework/model/provenance.hpp"
#include "framework/model/sample.hpp"
#include "framework/model/suite.hpp"
#include "framework/model/trace.hpp"
#include "framework/sampling/traced_kernels.hpp"

namespace perfgate {

/// The budgets that need counter runs.
std::vector<Budget> counter_budgets(const Workload& workload);

/// The budgets that need origin runs.
std::vector<Budget> module_budgets(const Workload& workload);

/// All that the budgets on counters need read, and no more.
CounterRequest request_for_budgets(const Workload& workload);

/// Turns the traces of one workload's runs into samples.
class Sampler {
 public:
  /// `workload` must outlive this.
  Sampler(const Workload& workload, Provenance provenance);

  /// The first run must be a traced one. Throws InvalidRun as `valid_window` does, and for a trace
  /// from another model of GPU, or of an origin run without stacks.
  Sample sample(RunKind kind, const Trace& trace) { return sample(kind, window_of(kind, trace)); }
  /// Its two halves.
  TraceView window_of(RunKind kind, const Trace& trace) const;
  Sample sample(RunKind kind, const TraceView& window);

  /// Before the first run, has it find its steps by `marker` if it can.
  void follow(const StepMarker& marker);
  /// The workload's, as far as the first run has settled it.
  const Window& window() const { return window_; }
  /// With what the traces so far have shown.
  const Provenance& provenance() const { return provenance_; }

 private:
  Sample sample_traced(const TraceView& window);
  Sample sample_origins(const TraceView& window) const;

  const Workload* workload_;
  Window window_;
  Provenance provenance_;
  std::vector<Scope> scopes_;
  /// For each scope that has a budget on a counter.
  std::map<Scope, TracedKernels> counted_scopes_;
  bool is_first_ = true;
};

}  // namespace perfgate
