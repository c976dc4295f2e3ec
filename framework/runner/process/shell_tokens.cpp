#include "framework/runner/process/shell_tokens.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

bool is_one_of(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

/// What ends the quotation or substitution that starts `text`, or zero. `within` is what ends the
/// one around it, if any.
char closer_of(std::string_view text, char within) {
  if (within == '\'' || within == '`') {
    return 0;
  }
  if (text.starts_with("$(") || (within == ')' && text[0] == '(')) {
    return ')';
  }
  if (text.starts_with("${")) {
    return '}';
  }
  return is_one_of(text[0], within == '"' ? "`" : "'\"`") ? text[0] : '\0';
}

std::size_t word_length(std::string_view text) {
  std::string closers(1, 0);
  std::size_t at = 0;
  for (; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    const bool is_bare = closers.size() == 1;
    if ((rest[0] == '\\' && closers.back() != '\'') ||
        (is_bare && (rest.starts_with(">&") || rest.starts_with("<&") || rest.starts_with(">|")))) {
      ++at;
    } else if (!is_bare && rest[0] == closers.back()) {
      closers.pop_back();
    } else if (const char closer = closer_of(rest, closers.back())) {
      closers += closer;
      at += rest[0] == '$' ? 1 : 0;
    } else if (is_bare && is_one_of(rest[0], " \t\n|&;()")) {
      break;
    }
  }
  return at;
}

std::size_t token_length(std::string_view text) {
  if (text.starts_with("&&") || text.starts_with("||") || text.starts_with(";;")) {
    return 2;
  }
  return std::max<std::size_t>(word_length(text), 1);
}

/// The lines that end the here-documents which a line's `tokens` announce.
std::vector<std::string> delimiters_in(std::span<const std::string_view> tokens) {
  std::vector<std::string> delimiters;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::size_t arrows = tokens[i].find("<<");
    if (arrows == std::string_view::npos || tokens[i].find_first_of("'\"`(\\") < arrows) {
      continue;
    }
    std::string_view word = tokens[i].substr(arrows + 2);
    word.remove_prefix(word.starts_with('-') ? 1 : 0);
    word = word.empty() && i + 1 < tokens.size() ? tokens[i + 1] : word;
    std::string delimiter(word.substr(0, word.find('>')));
    std::erase_if(delimiter, [](char c) { return is_one_of(c, "'\"\\"); });
    delimiters.push_back(std::move(delimiter));
  }
  return delimiters;
}

void skip_past_line(std::string_view& text, std::string_view wanted) {
  for (bool found = false; !found && !text.empty();) {
    const std::string_view line = text.substr(0, text.find('\n'));
    found = trim(line) == wanted;
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

}  // namespace

std::vector<std::string_view> shell_tokens(std::string_view script) {
  std::vector<std::string_view> tokens;
  for (std::size_t line_start = 0; !script.empty();) {
    if (is_one_of(script[0], " \t") || script.starts_with("\\\n")) {
      script.remove_prefix(script[0] == '\\' ? 2 : 1);
    } else if (script[0] == '#') {
      script.remove_prefix(std::min(script.find('\n'), script.size()));
    } else {
      script.remove_prefix(tokens.emplace_back(script.substr(0, token_length(script))).size());
      if (tokens.back() == "\n") {
        for (const std::string& delimiter : delimiters_in(std::span(tokens).subspan(line_start))) {
          skip_past_line(script, delimiter);
        }
        line_start = tokens.size();
      }
    }
  }
  return tokens;
}

}  // namespace perfgate
