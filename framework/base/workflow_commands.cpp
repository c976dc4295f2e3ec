#include "framework/base/workflow_commands.hpp"

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/base/unicode.hpp"

namespace perfgate {

std::string without_workflow_commands(std::string_view lines) {
  std::string result;
  for (const std::string_view line : split(lines, '\n')) {
    // The runner skips Unicode white space too, so only visible ASCII is sure to stop it.
    const auto* first = std::ranges::find_if(line, [](char c) { return c > ' ' && c <= '~'; });
    const std::string_view rest(first, line.end());
    result.append(line.begin(), first).append(rest.starts_with("::") ? "\\" : "");
    result.append(replace_all(rest, "##[", "## [")).append("\n");
  }
  result.pop_back();
  return result;
}

std::string inert_literal(std::string_view literal, LiteralSyntax syntax) {
  std::string result;
  result.reserve(literal.size());
  while (!literal.empty()) {
    const std::string_view character =
        literal.substr(0, std::max<std::size_t>(sequence_length(literal), 1));
    literal.remove_prefix(character.size());
    const char32_t point = code_point(character);
    const bool acts = (point >= 0x7F && point < 0xA0) || is_format_control(point) ||
                      (point == '[' && result.ends_with("##"));
    if (!acts) {
      result += character;
    } else if (point > 0xFFFF && syntax == LiteralSyntax::json) {
      result += unicode_escape(0xD7C0 + (point >> 10U)) + unicode_escape(0xDC00 + (point & 0x3FFU));
    } else {
      result += unicode_escape(point);
    }
  }
  return result;
}

}  // namespace perfgate
