#include "framework/sampling/launch_pace.hpp"

#include <algorithm>
#include <vector>

#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_fewest_launches = 200;
/// A launch that takes so many times the median has waited for a module, or for room in a queue.
constexpr double k_waiting_launch = 4;
constexpr Nanos k_longest_brisk_gap = std::chrono::microseconds(200);

}  // namespace

void sample_launch_pace(Sample& sample, const TraceView& window) {
  // Some thousands of launches give their mean, but rare gaps may be most of the time.
  const std::size_t stride = (window.calls.size() / 8192) | 1U;
  std::vector<double> times;
  Nanos brisk{};
  Nanos slack{};
  for (std::size_t i = 1; i < window.calls.size(); ++i) {
    const Span& call = *window.calls[i];
    const Span& previous = *window.calls[i - 1];
    if (call.process != window.calls.front()->process) {
      return;
    }
    const Nanos gap = std::max(call.time.start - previous.time.end, Nanos{});
    (gap <= k_longest_brisk_gap ? brisk : slack) += gap;
    if (call.kind == SpanKind::launch || call.kind == SpanKind::graph_launch) {
      brisk += std::min(call.time.duration(), k_longest_brisk_gap);
      if (i % stride == 0) {
        times.push_back(static_cast<double>(call.time.duration().count()));
      }
    }
  }
  if (times.size() < k_fewest_launches || brisk == Nanos{}) {
    return;
  }
  std::erase_if(times, [most = k_waiting_launch * *stats::median(times)](double time) {
    return time > most;
  });
  const Subject subject{subjects::k_yardstick, launch_pace::k_name};
  sample.add(subject, launch_pace::k_each, *stats::mean(times));
  sample.add(subject, launch_pace::k_brisk, std::chrono::duration<double>(brisk) / (brisk + slack));
}

}  // namespace perfgate
