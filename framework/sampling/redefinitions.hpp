#pragma once

#include <set>
#include <string>

#include "framework/model/measurement.hpp"
#include "framework/trace/trace_view.hpp"

/// Where a figure's definition has changed, so that an old baseline holds another quantity.
namespace perfgate {

/// The metrics to which definitions before `k_definitions` gave other values in such a window.
std::set<std::string> redefined_in(const TraceView& window);

/// Whether `baseline` has `metric` by a definition that does not compare with that of `current`.
bool is_outdated(const Measurement& baseline, const Measurement& current,
                 const std::string& metric);

}  // namespace perfgate
