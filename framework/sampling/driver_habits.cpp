#include "framework/sampling/driver_habits.hpp"

#include <algorithm>

namespace perfgate {
namespace {

void sample_awaited(Sample& sample, const TraceView& window) {
  // The share needs no more, and each takes a look into another list.
  constexpr std::size_t enough = 4096;
  const std::size_t stride = (window.kernels.size() / enough) | 1U;
  double launches = 0;
  double awaited = 0;
  for (std::size_t index = 0; index < window.kernels.size(); index += stride) {
    const Kernel& kernel = *window.kernels[index];
    if (kernel.launch != k_no_launch &&
        window.trace->calls[kernel.launch].kind == SpanKind::launch) {
      ++launches;
      awaited += window.trace->calls[kernel.launch].time.end >= kernel.time.end ? 1 : 0;
    }
  }
  if (launches > 0) {
    sample.add({subjects::k_driver, driver_habits::k_awaited}, driver_habits::k_share,
               awaited / launches);
  }
}

bool moves_pages(const Copy& copy) {
  return (copy.kind == CopyKind::h2d || copy.kind == CopyKind::d2h) &&
         copy.host_memory == HostMemory::none && copy.launch == k_no_launch;
}

void sample_migrations(Sample& sample, const TraceView& window) {
  const Subject subject{subjects::k_driver, driver_habits::k_migrations};
  if (std::ranges::any_of(window.trace->blind_spots, [](const BlindSpot& spot) {
        return spot.activity == Activity::copies &&
               spot.cause.find("managed memory") != std::string::npos;
      })) {
    sample.subjects[subject].facts[driver_habits::k_untraced] = "yes";
    return;
  }
  Nanos time{};
  double bytes = 0;
  for (const Copy* copy : window.copies) {
    if (moves_pages(*copy)) {
      time += copy->time.duration();
      bytes += static_cast<double>(copy->bytes.value_or(0));
    }
  }
  sample.add(subject, k_time, static_cast<double>(time.count()));
  sample.add(subject, k_bytes, bytes);
}

}  // namespace

void sample_driver_habits(Sample& sample, const TraceView& window) {
  if (window.trace->captured.covers({Activity::kernels, Activity::copies})) {
    sample_awaited(sample, window);
    sample_migrations(sample, window);
  }
}

}  // namespace perfgate
