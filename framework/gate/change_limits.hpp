#pragma once

#include <string>

#include "framework/compare/comparison.hpp"
#include "framework/compare/diff.hpp"
#include "framework/gate/policy.hpp"
#include "framework/gate/ruling.hpp"

namespace perfgate {

struct ChangeRuling {
  /// The one that was ruled on.
  Comparison comparison;
  /// How it treats the runs, if not all alike.
  std::string note;
  Ruling ruling;
};

/// Judges the `max_increase` and `max_decrease` of a check that has samples on both sides.
/// docs/how-it-works.md gives the method.
ChangeRuling rule_on_change(const Check& check, const Policy& policy, const Drift& drift,
                            const Diff& diff);

}  // namespace perfgate
