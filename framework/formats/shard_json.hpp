#pragma once

#include <string>
#include <string_view>

#include "framework/model/shard.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

inline constexpr int k_shard_schema = 1;

std::string format_shard(const Shard& shard);

/// Throws an Error that names `file` if it is damaged or newer.
Shard parse_shard(std::string_view text, const Path& file);

}  // namespace perfgate
