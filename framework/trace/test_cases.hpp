#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "framework/model/trace.hpp"

/// The tests and benchmarks that the Python hook marks.
namespace perfgate {

/// A function that pytest-benchmark or Triton's do_bench timed in rounds.
struct BenchmarkCase {
  /// Distinct within the trace: it ends in any rank, and a namesake's in " #2" and so on.
  std::string name;
  ProcessId process = 0;
  /// From the harness's first round to its end, with calibration and warm-up.
  Interval time;
  /// How many rounds counted, and some or all of those, in order.
  std::uint64_t repetitions = 0;
  std::vector<Interval> rounds;
  /// How often a round called the function; at least once.
  std::uint64_t calls = 1;
  /// Whether a round replayed those calls as a graph, so that other work in it is the harness's.
  bool is_graph = false;
  /// The median for one call by the harness's own timer, in nanoseconds.
  std::optional<double> real_time;
};

/// In the order in which they ended.
std::vector<BenchmarkCase> benchmark_cases(const Trace& trace);

/// The names of the ranges that are pytest tests.
std::set<NameId> test_names(const Trace& trace);

/// Whether it has several tests or several benchmarks, whose loops are no program's steps.
bool is_of_cases(const Trace& trace);

}  // namespace perfgate
