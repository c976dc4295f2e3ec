#pragma once

#include <cstdint>
#include <string_view>

#include "framework/system/files.hpp"

namespace perfgate {

/// Of our exports, which we also import.
inline constexpr int k_chrome_export_version = 2;
inline constexpr int k_sqlite_export_version = 2;

/// Throws an Error unless `found` is from 1 to `newest`. `what` names the format: "baseline".
void check_version(const Path& file, std::string_view what, std::uint64_t found, int newest);

}  // namespace perfgate
