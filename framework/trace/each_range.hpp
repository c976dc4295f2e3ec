#pragma once

#include <map>
#include <string>

#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// What each name that matches `glob` owns within `window`, as `select_scope` would give it. The
/// time that this takes grows with the work, and not with that times the names.
std::map<NameId, TraceView> select_each_range(const TraceView& window, const std::string& glob);

}  // namespace perfgate
