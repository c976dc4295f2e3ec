#pragma once

#include <span>

#include "framework/compare/diff.hpp"
#include "framework/model/report.hpp"

namespace perfgate {

/// The kernels that are new, gone, or whose total time moved beyond its noise. It looks closer
/// where `checks` show that kernel time did move.
KernelDiff diff_kernels(const Diff& diff, std::span<const Check> checks = {});

}  // namespace perfgate
