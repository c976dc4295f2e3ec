#pragma once

#include "framework/compare/diff.hpp"
#include "framework/gate/policy.hpp"
#include "framework/gate/ruling.hpp"

namespace perfgate {

/// `ruling`, on the change that `check` shows, without what moved the figure but not what it stands
/// for: a rise in idle that faster GPU work made, or a gain that is none.
Ruling without_false_change(const Ruling& ruling, const Check& check, const Diff& diff,
                            const Policy& policy, const Drift& drift);

}  // namespace perfgate
