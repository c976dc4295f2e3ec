#pragma once

#include <map>
#include <set>
#include <span>

#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// What each name among `ranges` owns within `window`, as `select_scope` would give it. The time
/// that this takes grows with the work, and not with that times the names. Those among `tests`
/// are taken `without_tuning`.
std::map<NameId, TraceView> select_each_range(const TraceView& window,
                                              std::span<const Span* const> ranges,
                                              const std::set<NameId>& tests = {});

}  // namespace perfgate
