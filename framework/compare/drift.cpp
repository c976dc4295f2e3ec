#include "framework/compare/drift.hpp"

#include <algorithm>
#include <cmath>

#include "framework/metrics/metric.hpp"
#include "framework/stats/outliers.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

// docs/verdicts.md has the measurements behind these.
constexpr double k_device_drift = 0.002;
constexpr double k_host_drift = 0.03;
constexpr double k_host_spread = 0.15;
constexpr double k_drift_per_noise = 0.6;

double typical_or_zero(const Run& run, std::string_view metric, const Scope& scope) {
  return has_samples(run, metric, scope) ? stats::typical(find_series(run, metric, scope)->samples)
                                         : 0;
}

/// The part of a time on the GPU that waits for the host: copies, and kernels that wait for peers.
double paced_by_host(const Series& series, const Run& run) {
  const bool has_copies = series.metric == "gpu_busy_time";
  const bool has_kernels = has_copies || series.metric == "kernel_time";
  return (has_copies ? typical_or_zero(run, "memcpy_time", series.scope) : 0) +
         (has_kernels ? typical_or_zero(run, "nccl_time", series.scope) : 0);
}

Noise noise_of(const Series& series, const Run& run) {
  const Metric metric = metric_in(series.scope.kind, series.metric).value();
  // A benchmark's counter that repeats exactly counts something.
  if (metric.unit == Unit::number && series.samples.size() > 1 && stats::constant(series.samples)) {
    return Noise::exact;
  }
  // Only NVBench names a GPU, and its real time is measured there.
  if (series.scope.kind == Scope::Kind::benchmark && series.metric != "cpu_time" &&
      !run.environment.gpu.empty()) {
    return Noise::device;
  }
  return metric.noise;
}

}  // namespace

Provenance provenance_of(const Environment& baseline, const Environment& current) {
  const auto differs = [&]<typename Value>(Value Environment::* field) {
    return baseline.*field != current.*field && baseline.*field != Value{} &&
           current.*field != Value{};
  };
  return differs(&Environment::machine) || differs(&Environment::cpu) ||
                 differs(&Environment::cpu_count)
             ? Provenance::other_machine
             : Provenance::same_machine;
}

Drift drift_of(const Series& series, const Run& baseline, Provenance provenance) {
  if (provenance == Provenance::paired) {
    return {};
  }
  const bool elsewhere = provenance == Provenance::other_machine;
  const double host_sigma = elsewhere ? k_host_spread : k_host_drift;
  const double value = std::abs(
      stats::typical(series.light && !series.light->empty() ? *series.light : series.samples));
  Drift drift{.exposed = value, .share_of_noise = k_drift_per_noise};
  const Noise noise = noise_of(series, baseline);
  if (noise == Noise::device) {
    const double host_part = value > 0 ? host_sigma * paced_by_host(series, baseline) / value : 0;
    drift.sigma = std::max(k_device_drift, host_part);
    drift.between_hosts = elsewhere && host_part > k_device_drift;
  } else if (noise == Noise::host) {
    drift.sigma = host_sigma;
    drift.between_hosts = elsewhere;
  }
  if (series.metric == "gpu_idle_fraction") {
    drift.exposed = 1 - value;
    drift.complement = true;
  } else if (series.metric == "sync_time") {
    // A wait is the difference of two longer times, and moves as far as they do.
    drift.exposed = std::max(value, typical_or_zero(baseline, "wall_time", series.scope));
  }
  return drift;
}

}  // namespace perfgate
