#pragma once

#include <span>
#include <string>
#include <vector>

#include "framework/compare/kernel_pairs.hpp"
#include "framework/model/check.hpp"
#include "framework/model/suite.hpp"

// What the counter runs of a gate are to read.

namespace perfgate {

/// The budgets that need counter runs.
std::vector<Budget> counter_budgets(const Workload& workload);

/// All that those budgets need, and no more.
CounterRequest request_for_budgets(const Workload& workload);

/// What explains a change in `kernels`, which are raw names.
CounterRequest request_to_explain(const Workload& workload, std::vector<std::string> kernels);

/// The few kernels that take the most time, whose counters a baseline stores.
std::vector<std::string> heaviest_kernels(const Run& run);

/// If a check of kernel time has failed, the few kernels that added the most by getting slower.
std::vector<KernelPair> slower_kernels(std::span<const Check> checks, const Run& baseline,
                                       const Run& current);

/// The raw names of one side of `pairs`.
std::vector<std::string> names_on(const KernelSummary* KernelPair::* side,
                                  std::span<const KernelPair> pairs);

}  // namespace perfgate
