#pragma once

#include <optional>
#include <string>

#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {

/// A part of a slowdown.
struct Share {
  /// At most 1.
  double fraction = 0;
  /// "the 62.0 ms added to wall_time".
  std::string whole;
};

/// What the time of `cause` is of the largest change that was measured: in traced runs, by the
/// check on wall time, or by a failed check on GPU time that its `rule` can explain. Nothing if
/// either is too small to tell.
std::optional<Share> share_of(const Cause& cause, const Rule& rule, const Evidence& evidence);

/// "That explains 94% of the 62.0 ms added to wall_time.", or "can explain". The percentage is
/// rounded down.
std::string sentence_on(const Share& share, bool is_inferred);

}  // namespace perfgate::diagnosis
