#pragma once

#include "framework/compare/comparison.hpp"
#include "framework/compare/diff.hpp"
#include "framework/gate/ruling.hpp"

/// Host times against a baseline from another machine.
namespace perfgate {

/// The chance that the machines differ by less than is taken for sure.
inline constexpr double k_yardstick_tail = 0.15;

/// How many times as long as for the baseline the yardstick now takes, at least and at most. Each
/// is wrong with probability `tail`.
std::optional<Bounds> machine_ratio(const Diff& diff, double tail);

/// Whether `check` gates on a change that the difference between two machines could make or hide.
bool leans_on_machine(const Check& check, const Diff& diff);

/// `ruling`, which is on `comparison`, once the yardstick that both ran is allowed for. It can
/// excuse an undecided check, or keep one from passing, but never fails one.
Ruling by_yardstick(Ruling ruling, const Check& check, const Comparison& comparison,
                    const Drift& drift, const Diff& diff);

}  // namespace perfgate
