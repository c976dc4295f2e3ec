#pragma once

#include <span>
#include <string>
#include <vector>

#include "framework/compare/diff.hpp"
#include "framework/model/check.hpp"

namespace perfgate {

// Whose counters `counters = "explain"` reads.

/// The raw names of the few kernels that take the most time, whose counters a baseline stores.
std::vector<std::string> heaviest_kernels(const Measurement& measurement);

/// If a check of kernel time has failed, the few kernels that added the most by getting slower.
std::vector<Pair> slower_kernels(std::span<const Check> checks, const Diff& diff);

/// The raw names of one side of `pairs`.
std::vector<std::string> names_on(PairSide side, std::span<const Pair> pairs);

}  // namespace perfgate
