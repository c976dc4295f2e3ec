#include "framework/base/encodings.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>

#include "framework/base/unicode.hpp"

namespace perfgate {
namespace {

/// What the first `length` bytes of some text stand for.
struct Escape {
  std::string meaning;
  std::size_t length = 0;
};

std::optional<std::uint32_t> hex_after(std::string_view prefix, std::size_t digits,
                                       std::string_view text) {
  if (!text.starts_with(prefix) || text.size() < prefix.size() + digits) {
    return std::nullopt;
  }
  const std::string_view hex = text.substr(prefix.size(), digits);
  std::uint32_t number = 0;
  return std::from_chars(hex.begin(), hex.end(), number, 16).ptr == hex.end()
             ? std::optional(number)
             : std::nullopt;
}

Escape percent_escape(std::string_view text) {
  const auto byte = hex_after("%", 2, text);
  return byte ? Escape{{static_cast<char>(*byte)}, 3} : Escape{"%", 1};
}

Escape json_escape(std::string_view text) {
  if (const auto unit = hex_after("\\u", 4, text)) {
    const std::uint32_t next = hex_after("\\u", 4, text.substr(6)).value_or(0);
    if ((*unit & 0xFC00U) == 0xD800 && (next & 0xFC00U) == 0xDC00) {
      return {to_utf8(0x10000 + ((*unit & 0x3FFU) << 10U | (next & 0x3FFU))), 12};
    }
    const bool is_half_a_pair = (*unit & 0xF800U) == 0xD800;
    return {is_half_a_pair ? "\uFFFD" : to_utf8(*unit), 6};
  }
  const std::size_t at = std::string_view("\"\\/bfnrt").find_first_of(text.substr(1, 1));
  return at == std::string_view::npos ? Escape{"\\", 1} : Escape{{"\"\\/\b\f\n\r\t"[at]}, 2};
}

Escape backslash_escape(std::string_view text) {
  if (const auto byte = hex_after("\\x", 2, text)) {
    return {{static_cast<char>(*byte)}, 4};
  }
  const Escape escape = json_escape(text);
  return escape.length == 1 && text.size() > 1 ? Escape{{text[1]}, 2} : escape;
}

Unescaped unescape(std::string_view text, char introducer, Escape (*read)(std::string_view)) {
  Unescaped result;
  result.origins.reserve(text.size() + 1);
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] == introducer) {
      const Escape escape = read(text.substr(at));
      result.text += escape.meaning;
      result.origins.resize(result.text.size(), at);
      at += escape.length;
    } else {
      result.text += text[at];
      result.origins.push_back(at++);
    }
  }
  result.origins.push_back(text.size());
  return result;
}

}  // namespace

Unescaped without_percent_escapes(std::string_view text) {
  return unescape(text, '%', percent_escape);
}

Unescaped without_backslash_escapes(std::string_view text) {
  return unescape(text, '\\', backslash_escape);
}

std::string without_json_escapes(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; (at = text.find('\\')) != std::string_view::npos;) {
    const Escape escape = json_escape(text.substr(at));
    result.append(text.substr(0, at)).append(escape.meaning);
    text.remove_prefix(at + escape.length);
  }
  return result.append(text);
}

std::vector<std::string> base64_traces(std::string_view value) {
  std::vector<std::string> traces;
  for (std::size_t before = 0; before < 3; ++before) {
    // A digit at either end may hold bits of a neighbour.
    const std::size_t first = (before * 8 + 5) / 6;
    const std::size_t end = (before + value.size()) * 8 / 6;
    std::string digits = to_base64(std::string(before, 0).append(value)).substr(first, end - first);
    traces.push_back(digits);
    std::ranges::replace(digits, '+', '-');
    std::ranges::replace(digits, '/', '_');
    traces.push_back(digits);
  }
  return traces;
}

std::string to_base64(std::string_view bytes) {
  constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const auto byte = [&](std::size_t at) -> unsigned {
    return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0;
  };
  std::string digits;
  for (std::size_t bit = 0; bit < bytes.size() * 8; bit += 6) {
    digits += alphabet[(byte(bit / 8) << 8U | byte(bit / 8 + 1)) >> (10 - bit % 8) & 0x3FU];
  }
  return digits;
}

}  // namespace perfgate
