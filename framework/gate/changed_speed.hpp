#pragma once

#include "framework/compare/diff.hpp"
#include "framework/model/check.hpp"

namespace perfgate {

/// Whether `check` may stop the gate, or pass it, only because the host is slower or quicker than
/// it was for the baseline. That is no verdict, but a reason to measure the baseline's commit
/// again.
bool hangs_on_speed(const Check& check, const Diff& diff);

/// Whether `check` fails the gate by more than the host's speed can explain.
bool fails_at_any_speed(const Check& check, const Diff& diff);

}  // namespace perfgate
