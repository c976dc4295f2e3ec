#include "framework/base/unicode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace perfgate {

std::size_t sequence_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) {
    return 1;
  }
  const std::size_t length = 2 + std::size_t{lead >= 0xE0} + std::size_t{lead >= 0xF0};
  const auto continues = [](unsigned char byte) { return (byte & 0xC0U) == 0x80U; };
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length ||
      !std::ranges::all_of(text.substr(1, length - 1), continues)) {
    return 0;
  }
  const auto second = static_cast<unsigned char>(text[1]);
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool no_character = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
  return overlong || no_character ? 0 : length;
}

char32_t code_point(std::string_view character) {
  char32_t point = static_cast<unsigned char>(character[0]) & (0xFFU >> character.size());
  for (const char byte : character.substr(1)) {
    point = point << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  return point;
}

std::string to_utf8(char32_t point) {
  const unsigned length =
      1 + unsigned{point >= 0x80} + unsigned{point >= 0x800} + unsigned{point >= 0x10000};
  std::string bytes(length, 0);
  for (unsigned at = length - 1; at > 0; --at, point >>= 6U) {
    bytes[at] = static_cast<char>(0x80U | (point & 0x3FU));
  }
  bytes[0] = static_cast<char>(length == 1 ? point : (0xFF00U >> length) | point);
  return bytes;
}

bool is_format_control(char32_t point) {
  // Unicode's categories Cf, Zl and Zp, without the few signs among them that are drawn.
  static constexpr auto ranges = std::to_array<std::pair<char32_t, char32_t>>({
      {0x00AD, 0x00AD},
      {0x061C, 0x061C},
      {0x180E, 0x180E},
      {0x200B, 0x200F},
      {0x2028, 0x202E},
      {0x2060, 0x206F},
      {0xFEFF, 0xFEFF},
      {0xFFF9, 0xFFFB},
      {0x13430, 0x1343F},
      {0x1BCA0, 0x1BCA3},
      {0x1D173, 0x1D17A},
      {0xE0000, 0xE007F},
  });
  return point >= ranges.front().first && std::ranges::any_of(ranges, [&](const auto& range) {
           return point >= range.first && point <= range.second;
         });
}

std::string unicode_escape(char32_t point) {
  const std::uint32_t number = point;
  return number > 0xFFFF ? fmt::format("\\U{:08x}", number) : fmt::format("\\u{:04x}", number);
}

}  // namespace perfgate
