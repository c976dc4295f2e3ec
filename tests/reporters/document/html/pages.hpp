#pragma once

#include <utility>

#include "framework/trace/illustrate.hpp"
#include "tests/support/example_report.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {

inline Illustration illustration_of(const Trace& trace) {
  return illustrate(select_window(trace, {}).value());
}

/// As if no steps had been found, however regular `trace` is.
inline Illustration whole_illustration_of(const Trace& trace) {
  const TraceView window = select_window(trace, {}).value();
  window.known_steps = std::make_shared<const Steps>();
  return illustrate(window);
}

/// `count` kernels of 600 ns, one every microsecond.
inline Trace many_kernels(int count) {
  Trace trace = TraceBuilder().kernel("tick", Nanos{0}, Nanos{600}).build();
  for (Kernel kernel = trace.kernels.front(); std::ssize(trace.kernels) < count;) {
    kernel.time = {kernel.time.start + Nanos{1000}, kernel.time.end + Nanos{1000}};
    trace.kernels.push_back(kernel);
  }
  finish(trace);
  return trace;
}

/// Steps of these lengths, each with a kernel from a tenth of it to four tenths.
inline Trace steps_of(const std::vector<Nanos>& lengths) {
  TraceBuilder builder;
  Nanos now{};
  for (const Nanos length : lengths) {
    builder.range("ProfilerStep#1", now, now + length)
        .kernel("work", now + length / 10, now + length * 4 / 10);
    now += length;
  }
  return builder.build();
}

inline Report report_showing(Illustration timeline) {
  WorkloadReport workload = workload_with(
      "mnist",
      {relative_check("kernel_time", Unit::nanoseconds, Verdict::regressed, 100, 120, 0.01, 0.05)});
  workload.illustration = std::move(timeline);
  return report_with({workload});
}

}  // namespace perfgate::test
