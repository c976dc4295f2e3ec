#pragma once

#include <optional>
#include <vector>

#include "framework/metrics/metric.hpp"

namespace perfgate {

/// The metrics by subject, a source file each. A new metric is one entry in its group.
std::vector<Metric> gpu_time_metrics();
std::vector<Metric> host_metrics();
std::vector<Metric> tail_metrics();
std::vector<Metric> copy_metrics();
std::vector<Metric> count_metrics();
std::vector<Metric> tensor_metrics();
std::vector<Metric> device_metrics();

/// Whether a kernel of that name, mangled or not, counts towards `nccl_time`.
bool is_nccl_kernel(std::string_view name);

/// A duration as a metric's value.
inline std::optional<double> as_value(Nanos time) {
  return static_cast<double>(time.count());
}

/// The summed duration of `events`.
template <typename Event>
Nanos total_time(const std::vector<const Event*>& events) {
  Nanos total{};
  for (const Event* event : events) {
    total += event->time.duration();
  }
  return total;
}

}  // namespace perfgate
