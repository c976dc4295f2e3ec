#pragma once

#include <string>
#include <string_view>

#include "framework/model/report.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

inline constexpr int k_report_schema = 1;

/// report.json. Values are in nanoseconds, bytes, counts and fractions; null means not measured.
std::string format_report(const Report& report);

/// The inverse of `format_report`, which stores all but `Check::wants_runs`. Throws an Error that
/// names `file` if `text` is damaged, and NewerFormat if a later perfgate wrote it.
Report parse_report(std::string_view text, const Path& file);

}  // namespace perfgate
