#pragma once

#include <span>
#include <string>
#include <vector>

#include "framework/compare/diff.hpp"
#include "framework/gate/policy.hpp"
#include "framework/model/suite.hpp"

namespace perfgate {

// Whose counters `counters = "explain"` reads.

/// The raw names of the few kernels that take the most time, whose counters a baseline stores.
std::vector<std::string> heaviest_kernels(const Measurement& measurement);

/// If `workload` is to explain them and fails a check of kernel time, the few kernels that added
/// the most by getting slower.
std::vector<Pair> slower_kernels(const Workload& workload, const Diff& diff, const Policy& policy);

/// The raw names of one side of `pairs`.
std::vector<std::string> names_on(PairSide side, std::span<const Pair> pairs);

}  // namespace perfgate
