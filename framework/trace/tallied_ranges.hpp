#pragma once

#include <map>
#include <optional>
#include <string>

#include "framework/trace/trace_view.hpp"

/// The ranges of a summary, which say what was launched in them but have no times.
namespace perfgate {

/// What `window` has within the ranges that match `glob`; nothing if it has no kernel in any.
std::optional<TraceView> select_tallied_range(const TraceView& window, const std::string& glob);

/// The same for each name that matches.
std::map<NameId, TraceView> select_each_tallied_range(const TraceView& window,
                                                      const std::string& glob);

}  // namespace perfgate
