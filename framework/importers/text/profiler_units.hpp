#pragma once

#include <optional>
#include <string_view>

/// Units as the versions of Nsight Systems and Nsight Compute spell them, in any case.
namespace perfgate {

/// For "us", "usec", "usecond" and the like; nothing for a unit that is none of time.
std::optional<double> nanoseconds_in(std::string_view unit);

/// For "B", "Kbyte", "MB", "KiB" and the like, of which only the last counts in 1024s.
std::optional<double> bytes_in(std::string_view unit);

/// Throws an Error without a place if `rounding` may have moved a `total` of kernel time by a share
/// that matters to a budget. `finer` is the profiler's flag for whole nanoseconds.
void require_fine_rounding(double rounding, double total, std::string_view finer);

}  // namespace perfgate
