#include "framework/importers/common/decimal.hpp"

#include <algorithm>
#include <charconv>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

/// Removes the digits at the front of `text` and returns them.
std::string_view take_digits(std::string_view& text) {
  const auto size = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; });
  const std::string_view digits(text.begin(), size);
  text.remove_prefix(digits.size());
  return digits;
}

bool take(std::string_view& text, char wanted) {
  const bool found = text.starts_with(wanted);
  text.remove_prefix(found ? 1 : 0);
  return found;
}

/// All that may follow a number's digits.
std::optional<int> parse_exponent(std::string_view text) {
  if (text.empty()) {
    return 0;
  }
  if (!take(text, 'e') && !take(text, 'E')) {
    return std::nullopt;
  }
  take(text, '+');
  std::int16_t exponent = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), exponent);
  return error == std::errc() && end == text.end() ? std::optional<int>(exponent) : std::nullopt;
}

}  // namespace

std::optional<std::int64_t> parse_decimal(std::string_view text, int shift) {
  // Most numbers in a trace are small and whole.
  if (const auto small = shift == 0 ? parse_digits<std::uint32_t>(text) : std::nullopt) {
    return *small;
  }
  const bool negative = take(text, '-');
  const std::string_view whole = take_digits(text);
  const std::string_view fraction = take(text, '.') ? take_digits(text) : "";
  const std::optional<int> exponent = parse_exponent(text);
  if (whole.empty() || !exponent) {
    return std::nullopt;
  }
  const auto digit = [&](std::size_t at) {
    if (at < whole.size()) {
      return whole[at] - '0';
    }
    return at - whole.size() < fraction.size() ? fraction[at - whole.size()] - '0' : 0;
  };
  const std::int64_t length = std::ssize(whole) + *exponent + shift;
  std::int64_t value = 0;
  for (std::int64_t at = 0; at < length; ++at) {
    if (value >= k_number_limit / 10) {
      return std::nullopt;
    }
    value = value * 10 + digit(at);
  }
  value += length >= 0 && digit(length) >= 5 ? 1 : 0;
  return negative ? -value : value;
}

}  // namespace perfgate
