#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/runner/nodes/part.hpp"

namespace perfgate {

/// Who is missing, by what those that came were told of their launchers.
std::optional<Problem> find_absent(std::span<const Arrival> arrivals);

/// How the parts of a later run differ from those of the first. Their nodes may.
std::optional<Problem> find_change(std::span<const Arrival> first, std::span<const Arrival> later);

/// "a", "a and b", or "a, b, c and 1021 more".
std::string some_of(const std::vector<std::string>& names);

}  // namespace perfgate
