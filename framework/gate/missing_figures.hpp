#pragma once

#include "framework/gate/policy.hpp"
#include "framework/model/check.hpp"
#include "framework/model/run.hpp"

/// Checks whose figure one side lacks. Each function settles the verdict and says why in the note.
namespace perfgate {

/// Whether `baseline` has the figure of `budget`, and it means what that of `current` does.
bool can_be_compared(const Budget& budget, const Run& baseline, const Run& current);

/// For an `invalid` check, which `is_among_others` if its glob matches more. `baseline` may be
/// null.
void review_unmeasured(Check& check, bool is_among_others, const Run* baseline, const Run& current,
                       const Policy& policy);

/// For a `no_baseline` check, where there is a baseline.
void review_uncompared(Check& check, const Run& baseline, const Run& current, const Policy& policy);

/// Has a `no_baseline` check hold only to its fixed limits, or if it has none, only report.
void waive_comparison(Check& check, const Policy& policy);

}  // namespace perfgate
