#pragma once

#include "framework/model/sample.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// What keeps the host from the program's work. Each has `k_time`, in which one within another
/// counts for the outer, and `k_count`. All but collections have as facts the "what", "site" and
/// "why" of the commonest Incident. A run that did not watch for one lacks its subject.
namespace pauses {

inline constexpr const char* k_kind = "pause";
inline constexpr const char* k_compile = "compile";
inline constexpr const char* k_autotune = "autotune";
inline constexpr const char* k_file_io = "file I/O";
/// It also has the three quantities below.
inline constexpr const char* k_collection = "garbage collection";

/// The collections of all objects, and those of them that are known to be calls of gc.collect().
inline constexpr const char* k_full = "full";
inline constexpr const char* k_asked = "asked";
/// The objects that were freed.
inline constexpr const char* k_freed = "freed";

}  // namespace pauses

/// Adds those of `window`. They are summed over the processes that launch GPU work; without any,
/// they are those of the process that paused the longest.
void sample_pauses(Sample& sample, const TraceView& window);

}  // namespace perfgate
