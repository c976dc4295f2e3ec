#pragma once

#include "framework/model/sample.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// What keeps the host from the program's work. Each has `k_time`, in which one within another
/// counts for the outer, and `k_count`. All but collections have as facts the "what", "site" and
/// "why" of the commonest Incident. A run that did not watch for one lacks its subject.
namespace pauses {

inline constexpr const char* k_compile = "compile";
inline constexpr const char* k_autotune = "autotune";
inline constexpr const char* k_file_io = "file I/O";
inline constexpr const char* k_collection = "garbage collection";

/// These come with it, and have only `k_count`.
inline constexpr const char* k_full = "full collection";
inline constexpr const char* k_asked = "call of gc.collect";
inline constexpr const char* k_freed = "object collected";

}  // namespace pauses

/// Adds those of `window`. They are summed over the processes that launch GPU work; without any,
/// they are those of the process that paused the longest.
void sample_pauses(Sample& sample, const TraceView& window);

}  // namespace perfgate
