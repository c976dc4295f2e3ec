#pragma once

#include "probes/stacks/thread_activity.hpp"

/// Samples threads from one of its own. It only reads, so no signal reaches the workload and none
/// of its calls is interrupted.
namespace perfgate::probe {

/// Samples the calling thread, which keeps `activity` up to date until `stop_sampling`.
void start_sampling(const ThreadActivity& activity);

void stop_sampling(const ThreadActivity& activity);

/// In the child of a fork, which has none of its parent's other threads.
void forget_sampler();

}  // namespace perfgate::probe
