#pragma once

#include <span>

#include "framework/model/report.hpp"
#include "framework/model/run.hpp"

namespace perfgate {

/// The kernels that are new, gone, or whose total time moved beyond its noise. It looks closer
/// where `checks` show that kernel time did move.
KernelDiff diff_kernels(const Run& baseline, const Run& current,
                        std::span<const Check> checks = {});

}  // namespace perfgate
