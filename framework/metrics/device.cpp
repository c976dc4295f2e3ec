#include <algorithm>
#include <numeric>
#include <utility>

#include "framework/metrics/groups.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {
namespace {

/// Each end of a part is blurred by the driver's own period, of 0.1 s and more.
constexpr Nanos k_shortest_mean_part = std::chrono::milliseconds(500);

/// The time between two readings of one gauge.
struct GaugeStep {
  Interval time;
  double from = 0;
  double to = 0;
};
using GaugeSteps = std::vector<GaugeStep>;

GaugeSteps gauge_steps(const Trace& trace, DeviceId device,
                       DeviceSample::Reading DeviceSample::* gauge) {
  GaugeSteps steps;
  std::optional<std::pair<Nanos, double>> last;
  for (const DeviceSample& sample : trace.device_samples) {
    if (const DeviceSample::Reading& reading = sample.*gauge; reading && sample.device == device) {
      const auto value = static_cast<double>(*reading);
      if (last && last->first < sample.time) {
        steps.push_back({{last->first, sample.time}, last->second, value});
      }
      last = {sample.time, value};
    }
  }
  return steps;
}

/// Adds up `amount(step, overlap)` over the steps that overlap `extent`. Nothing unless readings
/// lie before, within and after it, or if `amount` gives nothing.
template <typename Amount>
std::optional<double> sum_over(const GaugeSteps& steps, const IntervalSet& extent, Amount amount) {
  double total = 0;
  Nanos covered{};
  std::size_t overlaps = 0;
  for (const Interval& part : extent.parts()) {
    auto step = std::ranges::upper_bound(steps, part.start, {},
                                         [](const GaugeStep& s) { return s.time.end; });
    for (; step != steps.end() && step->time.start < part.end; ++step, ++overlaps) {
      const Nanos overlap =
          std::min(part.end, step->time.end) - std::max(part.start, step->time.start);
      const std::optional<double> value = amount(*step, overlap);
      if (!value) {
        return std::nullopt;
      }
      total += *value;
      covered += overlap;
    }
  }
  const bool read_within = overlaps > extent.parts().size();
  return covered == extent.length() && read_within ? std::optional(total) : std::nullopt;
}

/// `sum_over` for each device, or none at all if it fails for one. A light trace does not say
/// which devices did work, so every trace counts all on which it had a context.
template <typename Amount>
std::vector<double> device_sums(const TraceView& view, DeviceSample::Reading DeviceSample::* gauge,
                                Amount amount) {
  if (view.extent.length() < k_shortest_mean_part * std::ssize(view.extent.parts())) {
    return {};
  }
  std::vector<double> sums;
  for (const Device& device : view.trace->devices) {
    const auto sum = sum_over(gauge_steps(*view.trace, device.id, gauge), view.extent, amount);
    if (!sum) {
      return {};
    }
    sums.push_back(*sum);
  }
  return sums;
}

double share_of(Nanos part, Nanos whole) {
  return static_cast<double>(part.count()) / static_cast<double>(whole.count());
}

std::optional<double> gpu_utilization(const TraceView& view) {
  const Nanos length = view.extent.length();
  // A reading describes the time before it.
  const std::vector<double> percents = device_sums(
      view, &DeviceSample::utilization_percent,
      [&](const GaugeStep& step, Nanos overlap) { return step.to * share_of(overlap, length); });
  if (percents.empty()) {
    return std::nullopt;
  }
  const double sum = std::accumulate(percents.begin(), percents.end(), 0.0);
  // Rounding must not take a full GPU past a budget of 100%.
  return std::min(1.0, sum / 100 / static_cast<double>(percents.size()));
}

std::optional<double> gpu_energy(const TraceView& view) {
  const std::vector<double> millijoules =
      device_sums(view, &DeviceSample::millijoules,
                  [](const GaugeStep& step, Nanos overlap) -> std::optional<double> {
                    if (step.to < step.from) {
                      return std::nullopt;
                    }
                    return (step.to - step.from) * share_of(overlap, step.time.duration());
                  });
  // Even an idle GPU draws power, so a counter that stands still does not work.
  if (millijoules.empty() || std::ranges::count(millijoules, 0.0) > 0) {
    return std::nullopt;
  }
  return std::accumulate(millijoules.begin(), millijoules.end(), 0.0) / 1000;
}

}  // namespace

std::vector<Metric> device_metrics() {
  return {
      {.name = "gpu_utilization",
       .summary = "Share of the window in which the driver saw a kernel running",
       .details =
           "It is averaged over the devices on which the workload made a context, whoever was "
           "using them. The driver's readings lag, so prefer a window of several seconds.",
       .unit = Unit::fraction,
       .noise = Noise::host,
       .reach = Reach::workload,
       .needs = {Activity::device_samples},
       .measure = gpu_utilization,
       .lacking = "it takes a window that stays open for 0.5 s at a time, and a GPU that reports "
                  "its utilisation through NVML"},
      {.name = "gpu_energy",
       .summary = "Energy that the GPUs drew during the window",
       .details = "It is summed over the devices on which the workload made a context, whoever was "
                  "using them. The driver's readings lag, so prefer a window of several seconds.",
       .unit = Unit::joules,
       .noise = Noise::host,
       .reach = Reach::workload,
       .needs = {Activity::device_samples},
       .measure = gpu_energy,
       .lacking = "it takes a window that stays open for 0.5 s at a time, and a GPU that reports "
                  "its energy through NVML"},
  };
}

}  // namespace perfgate
