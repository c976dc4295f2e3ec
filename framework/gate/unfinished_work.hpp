#pragma once

#include "framework/model/check.hpp"
#include "framework/model/run.hpp"

namespace perfgate {

/// Leaves `check` undecided if its time fell while the workload ends with more processes unfinished
/// than the baseline did. A sleeping process may be a harmless monitor or a worker that nobody
/// waited for, and only the gain tells them apart.
void doubt_unfinished_work(Check& check, const Run& baseline, const Run& current);

}  // namespace perfgate
