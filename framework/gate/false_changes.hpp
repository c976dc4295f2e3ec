#pragma once

#include "framework/compare/drift.hpp"
#include "framework/gate/policy.hpp"
#include "framework/model/check.hpp"
#include "framework/model/run.hpp"

/// Figures that move while what they stand for does not.
namespace perfgate {

/// Takes back a rise in idle as far as faster GPU work made it: the window is no longer for that.
void excuse_idle(Check& check, const Run& baseline, const Run& current, const Policy& policy,
                 const Drift& drift);

/// Takes back an `improved` that is none, and says why in the note.
void take_back_false_gain(Check& check, const Run& baseline, const Run& current);

}  // namespace perfgate
