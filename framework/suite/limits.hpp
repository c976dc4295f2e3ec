#pragma once

#include <array>
#include <span>
#include <string_view>

#include "framework/base/units.hpp"
#include "framework/model/budget.hpp"
#include "framework/suite/entry.hpp"

namespace perfgate::suite_file {

inline constexpr auto k_budget_keys = std::to_array<std::string_view>(
    {"max", "min", "max_increase", "max_decrease", "min_change", "gate"});

/// Reads `METRIC = { max = ... }` for a metric in `unit`, as a budget on the whole workload. It
/// passes over the keys in `others`.
Budget read_limits(const Entry& entry, Unit unit, std::span<const std::string_view> others = {});

}  // namespace perfgate::suite_file
