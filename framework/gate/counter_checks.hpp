#pragma once

#include <string>

#include "framework/compare/diff.hpp"
#include "framework/gate/ruling.hpp"

namespace perfgate {

// What is particular to a check of a hardware counter that has both sides. Others get nothing.

/// Objects to a pass of a glob whose launches went to kernels outside it.
Ruling rule_on_uncounted(const Check& check, const Diff& diff);

/// Names the kernel that moved the most the way that the check did; empty if none did.
std::string largest_mover(const Check& check, const Diff& diff);

}  // namespace perfgate
