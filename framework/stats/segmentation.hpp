#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace perfgate::stats {

/// Cuts `values` into level stretches, and returns where each but the first starts.
///
/// The cuts minimise exactly the sum of `penalty` for each, and of each value's squared distance
/// from its level, which counts only up to `reach`. So a lone value never pays for the two cuts
/// around it, however far off it is. The method is functional pruning with the biweight loss, from
/// Fearnhead and Rigaill, "Changepoint detection in the presence of outliers", JASA 2019.
std::vector<std::size_t> segment(std::span<const double> values, double reach, double penalty);

/// The level of `values` under that loss: the mean of those within `reach` of it. There must be
/// one.
double capped_level(std::span<const double> values, double reach);

}  // namespace perfgate::stats
