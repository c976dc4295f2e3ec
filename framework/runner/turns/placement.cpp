#include "framework/runner/turns/placement.hpp"

#include <algorithm>

namespace perfgate {

Pinned::Pinned(std::span<const Placed> threads, std::span<const Placed> others) {
  for (std::size_t i = 0; i < std::min(threads.size(), others.size()); ++i) {
    const pid_t thread = threads[i].thread;
    const int processor = others[i].processor;
    cpu_set_t allowed;
    if (processor < 0 || ::sched_getaffinity(thread, sizeof allowed, &allowed) != 0 ||
        !CPU_ISSET(processor, &allowed)) {
      continue;
    }
    cpu_set_t one{};
    CPU_SET(processor, &one);
    ::sched_setaffinity(thread, sizeof one, &one);
    allowed_.emplace_back(thread, allowed);
  }
}

Pinned::~Pinned() {
  for (const auto& [thread, allowed] : allowed_) {
    ::sched_setaffinity(thread, sizeof allowed, &allowed);
  }
}

}  // namespace perfgate
