#pragma once

#include <set>
#include <span>
#include <string_view>

#include "framework/model/check.hpp"

namespace perfgate::diagnosis {

/// Whether `check` failed, or its estimate is beyond its limit.
bool raises_alarm(const Check& check);

/// The metrics of those among `checks`, which must outlive the result. Benchmarks are left out,
/// since their results hold nothing to explain them by.
std::set<std::string_view> alarms_in(std::span<const Check> checks);

}  // namespace perfgate::diagnosis
