#include "framework/compare/drift.hpp"

#include <algorithm>
#include <cmath>

#include "framework/metrics/metric.hpp"
#include "framework/stats/outliers.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

// docs/measurements.md has the measurements behind these.
constexpr double k_device_drift = 0.002;
constexpr double k_host_drift = 0.03;
constexpr double k_host_spread = 0.15;
constexpr double k_drift_per_noise = 0.6;

/// The part of a time on the GPU that waits for the host: copies, and kernels that wait for peers.
double paced_by_host(const std::string& metric, const Scope& scope, const Measurement& baseline) {
  const bool has_copies = metric == "gpu_busy_time";
  const bool has_kernels = has_copies || metric == "kernel_time";
  return (has_copies ? typical_of(baseline, "memcpy_time", scope) : 0) +
         (has_kernels ? typical_of(baseline, "nccl_time", scope) : 0);
}

Noise noise_of(const Metric& metric, const Scope& scope, const Series& series,
               const Measurement& baseline) {
  // A benchmark's counter that repeats exactly counts something.
  if (metric.unit == Unit::number && series.samples.size() > 1 && stats::constant(series.samples)) {
    return Noise::exact;
  }
  // Of the harnesses that write files, only NVBench names a GPU. It measures its times there.
  if (scope.kind == Scope::Kind::benchmark && metric.name != "cpu_time" &&
      !baseline.environment.gpu.empty() && has_imported_benchmarks(baseline)) {
    return Noise::device;
  }
  return metric.noise;
}

}  // namespace

Drift drift_of(const std::string& metric, const Scope& scope, const Series& series,
               const Measurement& baseline, Separation separation) {
  if (separation == Separation::paired) {
    return {};
  }
  const bool elsewhere = separation == Separation::other_machine;
  const double host_sigma = elsewhere ? k_host_spread : k_host_drift;
  const double value = std::abs(
      stats::typical(series.light && !series.light->empty() ? *series.light : series.samples));
  Drift drift{.exposed = value, .share_of_noise = k_drift_per_noise};
  const Noise noise = noise_of(metric_in(scope.kind, metric).value(), scope, series, baseline);
  if (noise == Noise::device) {
    const double host_part =
        value > 0 ? host_sigma * paced_by_host(metric, scope, baseline) / value : 0;
    drift.sigma = std::max(k_device_drift, host_part);
    drift.between_hosts = elsewhere && host_part > k_device_drift;
  } else if (noise == Noise::host) {
    drift.sigma = host_sigma;
    drift.between_hosts = elsewhere;
  }
  if (series.drift) {
    drift.sigma = *series.drift;
  } else if (metric == "gpu_idle_fraction") {
    drift.exposed = 1 - value;
    drift.complement = true;
  } else if (metric == "sync_time") {
    // A wait is the difference of two longer times, and moves as far as they do.
    drift.exposed = std::max(value, typical_of(baseline, "wall_time", scope));
  }
  return drift;
}

}  // namespace perfgate
