#include "framework/base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "framework/base/unicode.hpp"

namespace perfgate {
namespace {

bool is_alphanumeric(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_continuation(char c) {
  return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
}

/// The length of the escape sequence that starts `text`, or 0. Programs colour their output with
/// control sequences (ECMA-48's CSI), and reset it by also choosing a character set: `ESC ( B`.
std::size_t escape_length(std::string_view text) {
  if (!text.starts_with('\x1b')) {
    return 0;
  }
  const bool is_control = text.starts_with("\x1b[");
  const std::size_t last = is_control ? text.find_first_not_of("0123456789:;<=>? ", 2)
                                      : text.find_first_not_of("!\"#$%&'()*+,-./", 1);
  const bool ends = last > 1 && last != std::string_view::npos &&
                    text[last] >= (is_control ? '@' : '0') && text[last] <= '~';
  return ends ? last + 1 : 0;
}

/// Controls, and the two code points that XML forbids.
bool is_unprintable(std::string_view character) {
  const auto lead = static_cast<unsigned char>(character[0]);
  return (lead < 0x20 && lead != '\n' && lead != '\t') || lead == 0x7F ||
         (lead == 0xC2 && static_cast<unsigned char>(character[1]) < 0xA0) ||
         character == "\xEF\xBF\xBE" || character == "\xEF\xBF\xBF";
}

/// Emoji, Persian and Indic scripts are spelled with U+200C and U+200D between their letters.
bool joins_letters(char32_t point, std::string_view before) {
  return (point == 0x200C || point == 0x200D) && !before.empty() && is_continuation(before.back());
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; (at = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> split_at_any(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators)) != std::string_view::npos;) {
    parts.push_back(text.substr(at, text.find_first_of(separators, at) - at));
    text.remove_prefix(at + parts.back().size());
  }
  return parts;
}

std::string for_fnmatch(std::string_view glob) {
  return replace_all(replace_all(glob, "\\", "\\\\"), "[", "\\[");
}

bool glob_match(std::string_view pattern, std::string_view text) {
  // Only the latest star is ever revisited, so no pattern takes exponential time.
  std::size_t p = 0;
  std::size_t star = std::string_view::npos;
  std::size_t resume = 0;
  for (std::size_t t = 0; t < text.size();) {
    if (p < pattern.size() && pattern[p] == '*') {
      star = p++;
      resume = t;
    } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == text[t])) {
      ++p;
      ++t;
    } else if (star != std::string_view::npos) {
      p = star + 1;
      t = ++resume;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

std::string slug(std::string_view text) {
  std::string result;
  for (const char c : lower_case(text)) {
    if (is_alphanumeric(c)) {
      result += c;
    } else if (!result.empty() && result.back() != '-') {
      result += '-';
    }
  }
  if (result.ends_with('-')) {
    result.pop_back();
  }
  return result;
}

std::optional<std::string_view> near_miss(std::string_view word,
                                          std::span<const std::string_view> choices) {
  const std::string typed = lower_case(word);
  const auto distance = [&](std::string_view choice) {
    return edit_distance(typed, lower_case(choice));
  };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest != choices.end() && distance(*nearest) <= std::max<std::size_t>(2, word.size() / 3)) {
    return *nearest;
  }
  return std::nullopt;
}

std::string suggest(std::string_view word, std::span<const std::string_view> choices) {
  if (const std::optional<std::string_view> meant = near_miss(word, choices)) {
    return fmt::format("did you mean '{}'?", *meant);
  }
  return fmt::format("expected one of: {}", fmt::join(choices, ", "));
}

std::string valid_utf8(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const std::size_t length = sequence_length(text);
    result += length == 0 ? "\uFFFD" : text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::string printable(std::string_view text) {
  const std::string valid = replace_all(valid_utf8(text), "\r\n", "\n");
  std::string result;
  for (std::string_view rest = valid; !rest.empty();) {
    if (const std::size_t escape = escape_length(rest); escape > 0) {
      rest.remove_prefix(escape);
      continue;
    }
    const std::string_view character = rest.substr(0, sequence_length(rest));
    const char32_t point = code_point(character);
    if (is_format_control(point) && !joins_letters(point, result)) {
      result += unicode_escape(point);
    } else {
      result += is_unprintable(character) ? " " : character;
    }
    rest.remove_prefix(character.size());
  }
  return result;
}

std::size_t display_width(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_continuation);
}

std::string ellipsize(std::string_view text, std::size_t width) {
  if (display_width(text) <= width) {
    return std::string(text);
  }
  std::size_t end = 0;
  for (std::size_t kept = 1; kept < width; ++kept) {
    do {
      ++end;
    } while (is_continuation(text[end]));
  }
  return std::string(text.substr(0, end)) + "\u2026";
}

std::string shell_join(std::span<const std::string> words) {
  const auto is_plain = [](char c) {
    return is_alphanumeric(c) || std::string_view("@%+=:,./-_").find(c) != std::string_view::npos;
  };
  std::vector<std::string> quoted;
  for (const std::string& word : words) {
    const bool plain = !word.empty() && std::ranges::all_of(word, is_plain);
    quoted.push_back(plain ? word : fmt::format("'{}'", replace_all(word, "'", R"('\'')")));
  }
  return fmt::format("{}", fmt::join(quoted, " "));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace perfgate
