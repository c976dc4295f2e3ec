#include "framework/sampling/traced_kernels.hpp"

#include <algorithm>
#include <vector>

namespace perfgate {
namespace {

/// By the first and last decile, with room for cold caches and for the jitter of short kernels.
bool differ_widely(std::vector<Nanos>& times) {
  std::ranges::sort(times);
  const std::size_t tenth = times.size() / 10;
  return times[times.size() - 1 - tenth] > times[tenth] * 3 / 2 + std::chrono::microseconds(2);
}

}  // namespace

void TracedKernels::add(const TraceView& scope, std::size_t profiled) {
  counts.insert(scope.kernels.size());
  std::map<std::pair<NameId, ShapeId>, std::vector<Nanos>> times_by_shape;
  for (const Kernel* kernel : scope.kernels) {
    in_graphs = in_graphs || kernel->graph != 0;
    times_by_shape[{kernel->name, kernel->shape}].push_back(own_time(*scope.trace, *kernel));
  }
  for (auto& [shape, times] : times_by_shape) {
    uneven = uneven || (times.size() > profiled && differ_widely(times));
  }
}

}  // namespace perfgate
