#pragma once

#include "framework/model/sample.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// What the driver did that no call asked for. A run that could not see one lacks its figures.
namespace driver_habits {

/// Its `k_share` is that of single launches whose call returned only after the kernel had ended.
inline constexpr const char* k_awaited = "awaited launches";
inline constexpr const char* k_share = "share";
/// Pages of managed memory that moved to or from the host, with `k_time` and `k_bytes`. If there is
/// such memory and its moves could not be traced, it has the fact `k_untraced`.
inline constexpr const char* k_migrations = "migrations";
inline constexpr const char* k_untraced = "untraced";

}  // namespace driver_habits

void sample_driver_habits(Sample& sample, const TraceView& window);

}  // namespace perfgate
