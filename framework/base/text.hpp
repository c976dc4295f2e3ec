#pragma once

#include <charconv>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace perfgate {

/// `text` without leading and trailing ASCII white space.
std::string_view trim(std::string_view text);

/// `text` with ASCII letters in lower case.
std::string lower_case(std::string_view text);

/// `text` with every `from`, which must not be empty, replaced by `to`.
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// The parts of `text` between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The parts of `text` between any of the bytes in `separators`, but for empty ones.
std::vector<std::string_view> split_at_any(std::string_view text, std::string_view separators);

/// Whether all of `text` matches `pattern`. `*` is any run of bytes and `?` any one. Everything
/// else stands for itself, because kernel and benchmark names are full of brackets and slashes.
bool glob_match(std::string_view pattern, std::string_view text);
/// Such a pattern as fnmatch needs it.
std::string for_fnmatch(std::string_view glob);

/// Lower-case letters and digits joined by single hyphens: "nvidia-h100-80gb-hbm3".
std::string slug(std::string_view text);

/// Nothing unless `text` is all digits, of a number that fits.
template <std::integral Number>
std::optional<Number> parse_digits(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && text[0] != '-' ? std::optional(number)
                                                                     : std::nullopt;
}

/// The one of `choices` that `word` is a near miss of, if any.
std::optional<std::string_view> near_miss(std::string_view word,
                                          std::span<const std::string_view> choices);

/// A hint for a mistyped `word`: "did you mean 'warmup'?", or else the list of `choices`.
std::string suggest(std::string_view word, std::span<const std::string_view> choices);

/// `text` with each byte that is not part of valid UTF-8 replaced by U+FFFD.
std::string valid_utf8(std::string_view text);

/// Valid UTF-8 that does nothing on a terminal: escape sequences are dropped, control
/// characters other than tab and line feed become spaces, and invisible format controls, such as
/// those that reverse text, are spelled out as `\u` escapes.
std::string printable(std::string_view text);

/// The number of code points in valid UTF-8.
std::size_t display_width(std::string_view text);

/// `text` cut to `width` code points, the last of them an ellipsis if anything was cut.
std::string ellipsize(std::string_view text, std::size_t width);

/// `words` as one line that a POSIX shell splits into the same words.
std::string shell_join(std::span<const std::string> words);

/// "1 run" or "3 runs".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace perfgate
