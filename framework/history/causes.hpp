#pragma once

#include <span>
#include <vector>

#include "framework/history/history.hpp"
#include "framework/history/trend.hpp"
#include "framework/model/survey.hpp"

namespace perfgate::history {

/// Gathers the shifts that came together, and explains each such change by comparing the runs on
/// its two sides, as a gate would. The newest is first, and parts refer to `trends` by their
/// places.
std::vector<ChangePoint> explain_changes(const History& history, const Track& track,
                                         std::span<const Trend> trends);

}  // namespace perfgate::history
