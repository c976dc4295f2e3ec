#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace perfgate {

/// Numbers of this size and more are refused, so that the sum or difference of two cannot overflow.
/// As nanoseconds since the epoch it is in the year 2116.
inline constexpr std::int64_t k_number_limit = std::int64_t{1} << 62U;

/// A decimal number times ten to the power `shift`, rounded to the nearest integer. It never passes
/// through a double, which cannot hold the epoch in nanoseconds. Nothing if `text` is no number.
std::optional<std::int64_t> parse_decimal(std::string_view text, int shift = 0);

}  // namespace perfgate
