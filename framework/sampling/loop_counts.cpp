#include "framework/sampling/loop_counts.hpp"

#include <map>

#include "framework/trace/data_loaders.hpp"
#include "framework/trace/hook_marks.hpp"

namespace perfgate {

void sample_loop_counts(Sample& sample, const TraceView& window) {
  const Trace& trace = *window.trace;
  const HookMarks marks(trace, "Optimizer ");
  std::map<NameId, double> updates;
  for (const Span& step : spans_of(trace, SpanKind::optimizer_step)) {
    if (const NameId optimizer = marks.subject_of(step);
        optimizer != 0 && window.owns(step.process, step.time.start)) {
      ++updates[optimizer];
    }
  }
  // Those of a lone optimizer are the steps themselves.
  if (updates.size() > 1) {
    for (const auto& [optimizer, count] : updates) {
      sample.add({subjects::k_loop, trace.names[optimizer]}, k_count, count);
    }
  }
  if (const std::size_t batches = batches_in_steps(window); batches > 0) {
    sample.add({subjects::k_loop, "batches"}, k_count, static_cast<double>(batches));
  }
}

}  // namespace perfgate
