#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace perfgate {

/// The length of the UTF-8 sequence that starts `text`, or 0 if there is none (RFC 3629). `text`
/// must not be empty.
std::size_t sequence_length(std::string_view text);

/// The code point of one valid UTF-8 sequence, and the reverse.
char32_t code_point(std::string_view character);
std::string to_utf8(char32_t point);

/// Whether it has no shape of its own, but hides in text or reorders it: the bidirectional
/// controls, zero-width characters, line and paragraph separators, and tags.
bool is_format_control(char32_t point);

/// As TOML and Python spell it: `\u` and four digits, or `\U` and eight.
std::string unicode_escape(char32_t point);

}  // namespace perfgate
