#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "framework/metrics/metric.hpp"
#include "framework/trace/steps.hpp"
#include "framework/trace/trace_view.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {

using namespace std::chrono_literals;

/// The value of `metric`, with the window and scope spelled as in reports. Both must match.
inline std::optional<double> value_of(const TraceBuilder& builder, std::string_view metric,
                                      std::string_view window = "all",
                                      std::string_view scope = "") {
  const Trace trace = builder.build();
  const TraceView whole = select_window(trace, parse_window(window)).value();
  return find_metric(metric)->measure(select_scope(whole, parse_scope(scope).value()).value());
}

/// In the process that makes the most, warm-up included.
inline std::size_t steps_found(const Trace& trace) {
  return most_steps(find_steps(trace).times);
}

}  // namespace perfgate::test
