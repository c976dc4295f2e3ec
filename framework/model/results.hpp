#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "framework/model/events.hpp"

/// Figures that come already summarised, instead of as events.
namespace perfgate {

/// One benchmark of a harness, or one state of an NVBench benchmark, in one process.
struct BenchmarkResult {
  enum class State { measured, skipped, failed };
  /// Google Benchmark's repetitions have a median; NVBench stores only means.
  enum class Statistic { median, mean };

  std::string name;
  State state = State::measured;
  /// Why it was skipped or failed; if it was measured, why some of its repetitions failed.
  std::string message;
  Statistic statistic = Statistic::median;
  /// The repetitions or samples that succeeded.
  std::uint64_t repetitions = 0;
  /// "real_time" and "cpu_time" in nanoseconds, and counters by name. All are finite, and there are
  /// none unless it was measured. For NVBench those are the cold GPU and CPU time, and "batch_time"
  /// is the GPU time in a batch.
  std::map<std::string, double> values;

  bool operator==(const BenchmarkResult&) const = default;
};

/// One hardware counter over the launches of one kernel, from nvprof or Nsight Compute.
struct KernelCounter {
  NameId kernel = 0;
  DeviceId device = 0;
  std::string metric;
  /// Without a prefix of scale, as "%", "B/s" or "ns". It is "level" for nvprof's utilisation
  /// levels from 0 to 10, and empty for a plain number.
  std::string unit;
  std::uint64_t launches = 0;
  /// For one launch.
  double min = 0;
  double max = 0;
  double mean = 0;

  bool operator==(const KernelCounter&) const = default;
};

/// Launches of one kernel, of which a file says how long they ran together but not when.
struct KernelTally {
  NameId name = 0;
  ShapeId shape = 0;
  /// The innermost range that they were launched in, as an index into `Tallies::ranges`.
  std::uint32_t range = 0;
  std::uint64_t launches = 0;
  Nanos time{};

  bool operator==(const KernelTally&) const = default;
};

/// What a profiler's summary gives in place of a timeline.
struct Tallies {
  struct Range {
    NameId name = 0;
    /// The index of the one around it, which is lower than its own.
    std::uint32_t parent = 0;

    bool operator==(const Range&) const = default;
  };

  /// Empty if the file does not time kernels.
  std::vector<KernelTally> kernels;
  /// The first stands for no range.
  std::vector<Range> ranges{Range{}};
  /// Other metrics of the whole run, by name.
  std::map<std::string, double, std::less<>> metrics;

  bool operator==(const Tallies&) const = default;
};

}  // namespace perfgate
