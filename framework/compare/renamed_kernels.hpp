#pragma once

#include <optional>
#include <string>

#include "framework/model/run.hpp"

/// The kernels that took over work from a kernel scope, under names that its glob does not match.
namespace perfgate {

struct WidenedSeries {
  Series series;
  /// What was added, and why.
  std::string note;
};

/// The current series of `budget` with its successors' work added to each run. Nothing unless it is
/// on a kernel scope that still matches, has lost launches, and has successors.
std::optional<WidenedSeries> with_successors(const Budget& budget, const Run& baseline,
                                             const Run& current);

/// For a kernel scope that matches nothing in `current`, the name of the kernel that most likely
/// does its work now, if any. `baseline` may be null.
std::optional<std::string> likely_successor(const Scope& scope, const Run* baseline,
                                            const Run& current);

/// Whether `scope` is a kernel glob that lost launches while other kernels came.
bool lost_launches_to_successors(const Scope& scope, const Run& baseline, const Run& current);

}  // namespace perfgate
