#pragma once

#include <optional>
#include <string_view>

/// Units as the versions of Nsight Systems and Nsight Compute spell them, in any case.
namespace perfgate {

/// For "us", "usec", "usecond" and the like; nothing for a unit that is none of time.
std::optional<double> nanoseconds_in(std::string_view unit);

/// For "B", "Kbyte", "MB", "KiB" and the like, of which only the last counts in 1024s.
std::optional<double> bytes_in(std::string_view unit);

}  // namespace perfgate
