#pragma once

#include <optional>
#include <string>

#include "framework/compare/diff.hpp"
#include "framework/gate/ruling.hpp"

namespace perfgate {

/// What is known of a change beside its figures.
struct GainEvidence {
  /// Whether the check's own limits call it improved.
  bool is_improved = false;
  /// Whether its figure counts the work that went to other kernels.
  bool has_successors = false;
  /// What `lost_work` says, and whether this check answers for that even if it shows no gain.
  std::optional<std::string> lost_work;
  bool answers_for_workload = false;
};

/// Objects to a gain that is too good to be true. `check` has a current figure.
Ruling rule_on_gain(const Check& check, const GainEvidence& evidence, const Diff& diff);

}  // namespace perfgate
