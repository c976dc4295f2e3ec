#include "reporters/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/base/names.hpp"
#include "framework/base/text.hpp"
#include "framework/base/workflow_commands.hpp"

namespace perfgate {

std::string paint(std::string_view text, Tone tone, Colour colour) {
  static constexpr EnumNames<Tone, 6> codes{{"", "1", "2", "32", "33", "1;31"}};
  if (colour == Colour::off || tone == Tone::plain || text.empty()) {
    return std::string(text);
  }
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.of(tone), text);
}

std::string one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\n', ' ');
  std::ranges::replace(line, '\t', ' ');
  return replace_all(line, "##[", "## [");
}

std::string line_start(std::string_view text) {
  return without_workflow_commands(one_line(text));
}

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
  const std::string flat = one_line(text);
  std::vector<std::string> lines;
  for (const std::string_view word : split(flat, ' ')) {
    if (!lines.empty() && display_width(lines.back()) + 1 + display_width(word) <= width) {
      lines.back().append(" ").append(word);
    } else if (!word.empty()) {
      lines.emplace_back(word);
    }
  }
  for (std::string& line : lines) {
    line = line_start(trim(line));
  }
  return lines;
}

std::vector<std::string> quoted_lines(std::string_view log) {
  std::string text = printable(log);
  text.erase(text.find_last_not_of(" \t\n") + 1);
  std::vector<std::string> lines;
  if (!text.empty()) {
    for (const std::string_view line : split(text, '\n')) {
      lines.emplace_back(trim("| " + one_line(line)));
    }
  }
  return lines;
}

}  // namespace perfgate
