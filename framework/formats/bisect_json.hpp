#pragma once

#include <string>
#include <string_view>

#include "framework/model/bisect_result.hpp"

namespace perfgate {

inline constexpr int k_bisect_schema = 1;

/// `bisect.json`.
std::string format_bisect_progress(const BisectProgress& progress);

/// Nothing if it has another `identity`. Throws an Error that names `file` if it is damaged, or
/// does not fit a line of so many `commits`.
std::optional<BisectProgress> parse_bisect_progress(std::string_view text, const Path& file,
                                                    const std::string& identity,
                                                    std::size_t commits);

/// What `bisect --format json` prints. No text in it can act on a terminal.
std::string format_bisect_result(const BisectResult& result);

}  // namespace perfgate
