#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace perfgate::stats {

/// The places of the last `values`, as far back as they are of one level, the oldest first. There
/// must be a value, and the last is always among them.
///
/// It takes in one older value after another for as long as no split of them differs by more than
/// `reach`, which is for two single values. That sees a slope, and a step that is too fresh to pay
/// for a cut. It passes over outliers that the level goes on behind.
std::vector<std::size_t> latest_level(std::span<const double> values, double reach);

}  // namespace perfgate::stats
