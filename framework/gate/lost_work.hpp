#pragma once

#include <optional>
#include <string>

#include "framework/compare/diff.hpp"

/// Ways for a time to fall with nothing made faster. Each gives a phrase if that happened.
namespace perfgate {

/// Most of the baseline's kernel time went with launches that nothing replaced, as when a model
/// falls back to the CPU; or a loop ends early, which hides that its launches are slower.
std::optional<std::string> lost_work(const Diff& diff);

/// The budget's range or kernels lost work, and as much as half of that appeared outside it.
std::optional<std::string> moved_work(const Budget& budget, const Diff& diff);

}  // namespace perfgate
