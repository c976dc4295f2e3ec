#pragma once

#include <string>
#include <vector>

#include "framework/diagnosis/evidence.hpp"

// The words that rules share.

namespace perfgate::diagnosis {

/// "1.90 s", "4,800", "134 MB".
std::string time_text(double nanoseconds);
std::string count_text(double count);
std::string size_text(double bytes);
/// "96%", at most "100%".
std::string percent_text(double share);

/// "from 1 to 301".
std::string from_to(const Delta& delta, Unit unit);

/// "wall_time of range:forward went from 1.20 s to 1.50 s." The check must have a current value.
std::string movement_of(const Check& check);

/// ", mostly in 'forward'", or nothing for no range.
std::string mostly_in(const std::string& range);

/// "a, b and 3 more".
std::string kernels_text(const std::vector<const KernelMove*>& kernels);

}  // namespace perfgate::diagnosis
