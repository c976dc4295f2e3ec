#pragma once

#include "framework/model/sample.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// A launch runs the driver's code and not the program's, so its time says how fast the host was,
/// on the very threads and at the very moments that were measured.
namespace launch_pace {

/// The name of a `subjects::k_yardstick`.
inline constexpr const char* k_name = "launches";
/// The mean time of a launch, without those that waited.
inline constexpr const char* k_each = "each_ns";
/// Of the time in which the host did not wait for the GPU, the share in which launches followed
/// each other too closely for a sleep or a read.
inline constexpr const char* k_brisk = "brisk";

}  // namespace launch_pace

/// Adds nothing for a window with few launches, or with several processes.
void sample_launch_pace(Sample& sample, const TraceView& window);

}  // namespace perfgate
