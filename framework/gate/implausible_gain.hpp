#pragma once

#include <span>

#include "framework/gate/policy.hpp"
#include "framework/model/check.hpp"
#include "framework/model/run.hpp"

namespace perfgate {

/// Leaves undecided each of `checks` whose gain is too good to be true, and says why in its note.
/// If work was lost and no check that gates shows it, the first of those is undecided all the same.
void doubt_gains(std::span<Check> checks, const Run& baseline, const Run& current,
                 const Policy& policy);

}  // namespace perfgate
