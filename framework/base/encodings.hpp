#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// The ways in which programs respell text when they print it.

namespace perfgate {

/// Text with its escapes resolved.
struct Unescaped {
  std::string text;
  /// Where each byte of `text` came from in the original, and last, the original's size.
  std::vector<std::size_t> origins;
};

/// Resolves `%2F`.
Unescaped without_percent_escapes(std::string_view text);

/// Resolves the backslash escapes of JSON, Python and shells.
Unescaped without_backslash_escapes(std::string_view text);

/// The contents of a JSON string as UTF-8. A backslash that starts no escape stands for itself.
std::string without_json_escapes(std::string_view text);

/// What the base64 of any text that holds `value` contains: one of these, which differ in where
/// `value` lies in a group of three bytes, and in their alphabet.
std::vector<std::string> base64_traces(std::string_view value);

/// `bytes` in base64, without padding.
std::string to_base64(std::string_view bytes);

}  // namespace perfgate
