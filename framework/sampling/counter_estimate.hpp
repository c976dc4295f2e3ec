#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/metrics/counters.hpp"

namespace perfgate {

/// One counter over a set of launches.
struct CounterEstimate {
  /// The sum, or the ratio of the sums.
  std::optional<double> value;
  /// If there is no value: a cause, and its remedy.
  std::string why_none;
  /// The least and the most of one profiled launch.
  double min = 0;
  double max = 0;
  /// The launches that it stands for, how many of those were profiled, and how many more were left
  /// out because they wait for peers.
  std::size_t launches = 0;
  std::size_t profiled = 0;
  std::size_t left_out = 0;
  /// Whether launches that had to stand for others of their kind differed among themselves.
  bool uneven = false;

  /// `value` for a mean launch; there must be one.
  double per_launch(const Counter& counter) const;
  /// A phrase on how far it is extrapolated; empty if every launch was profiled.
  std::string remark() const;
};

/// Extrapolates from the profiled launches of one counter run. Each stands for the others of its
/// kernel, device, launch shape and phase. The trace must outlive this.
class CounterEstimator {
 public:
  explicit CounterEstimator(const Trace& trace);

  CounterEstimate estimate(const Counter& counter,
                           std::span<const CountedLaunch* const> launches) const;

 private:
  using Kind = std::tuple<NameId, DeviceId, LaunchShape, std::uint32_t>;
  using Launches = std::vector<const CountedLaunch*>;

  const Trace* trace_;
  std::map<Kind, Launches> profiled_;
};

/// The same from the rows of an imported log, which must outlive this. A log has a counter ready
/// made, or else the parts of it.
class ImportedCounters {
 public:
  explicit ImportedCounters(std::span<const KernelCounter* const> rows);

  CounterEstimate estimate(const Counter& counter) const;

 private:
  using Rows = std::span<const KernelCounter* const>;

  Rows rows_of(std::string_view metric) const;

  /// By metric, for those that every kernel has.
  std::map<std::string_view, std::vector<const KernelCounter*>> rows_;
};

}  // namespace perfgate
