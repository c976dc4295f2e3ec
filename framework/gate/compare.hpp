#pragma once

#include "framework/compare/drift.hpp"
#include "framework/gate/policy.hpp"
#include "framework/model/check.hpp"
#include "framework/model/run.hpp"

namespace perfgate {

/// Judges one budget, whose metric must exist. A series is null where it was not measured.
/// Light runs are used if they serve both sides. docs/verdicts.md gives the method.
Check compare(const Budget& budget, const Series* baseline, const Series* current,
              const Policy& policy, const Drift& drift = {});

/// `check` judged again, on its `max` and `min` alone.
Check on_fixed_limits(const Check& check, const Policy& policy);

/// Starts a check's `note` with `phrase`. Either may be empty.
void put_first(std::string& note, const std::string& phrase);

}  // namespace perfgate
