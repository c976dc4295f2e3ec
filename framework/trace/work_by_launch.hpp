#pragma once

#include <utility>
#include <vector>

#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// A view's events by when they were launched, from which many narrower views can be taken, each
/// in a time that grows only with what it owns.
class WorkByLaunch {
 public:
  explicit WorkByLaunch(const TraceView& view);

  /// What was launched while `open`, which must lie within that view.
  TraceView select(OpenTimes open) const;

  /// Events by their process and when that began them.
  template <typename Event>
  using Index = std::vector<std::pair<std::pair<ProcessId, Nanos>, const Event*>>;

 private:
  const Trace* trace_;
  Index<Kernel> kernels_;
  Index<Copy> copies_;
  Index<Memset> memsets_;
  Index<GraphRun> graph_runs_;
  Index<Span> calls_;
};

}  // namespace perfgate
