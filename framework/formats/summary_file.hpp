#pragma once

#include <string>
#include <string_view>

#include "framework/model/run_summary.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

inline constexpr int k_summary_version = 1;

/// Lines of fields with tabs between them, which are read several times as fast as JSON.
std::string format_summary(const RunSummary& summary);

/// Eight digits that change with any damage to `text`. A summary's file has them in its name.
std::string checksum_of(std::string_view text);

/// Throws an Error that names `file` if the text has a newer version, does not have that
/// `checksum`, or is malformed. It passes over further fields, and lines of other kinds.
RunSummary parse_summary(std::string_view text, std::string_view checksum, const Path& file);

}  // namespace perfgate
