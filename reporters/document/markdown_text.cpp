#include "reporters/document/markdown_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "framework/base/text.hpp"
#include "reporters/document/html/markup.hpp"

namespace perfgate::doc {
namespace {

constexpr std::size_t k_longest_run = 64;

/// At least `least` backticks, and more than `text` has in a row.
std::string fence_for(std::string_view text, std::size_t least) {
  std::size_t in_a_row = 0;
  for (const char c : text) {
    in_a_row = c == '`' ? in_a_row + 1 : 0;
    least = std::max(least, in_a_row + 1);
  }
  std::string fence(least, '`');
  return fence;
}

bool is_letter_or_digit(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Lists what is known to do nothing, since forges keep adding syntax.
bool is_inert(std::string_view word) {
  for (std::size_t i = 0; i < word.size(); ++i) {
    const bool inner_underscore = word[i] == '_' && i > 0 && i + 1 < word.size() &&
                                  is_letter_or_digit(word[i - 1]) &&
                                  is_letter_or_digit(word[i + 1]);
    // GitLab reads "%1" as a milestone.
    const bool percentage = word[i] == '%' && i > 0 && word[i - 1] >= '0' && word[i - 1] <= '9';
    const bool punctuation = std::string_view("'\"()+,-./;=?").find(word[i]) != std::string::npos;
    const bool beyond_ascii = static_cast<unsigned char>(word[i]) >= 0x80;
    if (!is_letter_or_digit(word[i]) && !inner_underscore && !percentage && !punctuation &&
        !beyond_ascii) {
      return false;
    }
  }
  const std::string lower = lower_case(word);
  return lower.find("www.") == std::string::npos && lower.find("gh-") == std::string::npos;
}

std::string as_code(std::string_view text, Within within) {
  // GitHub takes no more than 80 backticks for the end of a span, so longer runs are broken up.
  const std::string line = replace_all(trim(text), std::string(k_longest_run, '`'),
                                       std::string(k_longest_run, '`') + " ");
  if (line.empty() || within == Within::summary) {
    return html::element("code", html::escape(line));
  }
  const std::string span =
      fmt::format("{0}{1}{2}{1}{0}", fence_for(line, 1),
                  line.starts_with('`') || line.ends_with('`') ? " " : "", line);
  return within == Within::table ? replace_all(span, "|", "\\|") : span;
}

std::string as_prose(std::string_view line, Within within) {
  std::vector<std::string> words;
  for (const std::string_view word : split(line, ' ')) {
    const std::string_view stem = word.substr(0, word.find_last_not_of(".,;:") + 1);
    words.push_back(is_inert(stem) ? std::string(word)
                                   : as_code(stem, within).append(word.substr(stem.size())));
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::string as_link(const Phrase& link, Within within) {
  std::string address;
  for (const char c : link.target) {
    const bool safe = is_letter_or_digit(c) ||
                      std::string_view("#%&+,-./:=?_~").find(c) != std::string_view::npos;
    address += safe ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return link.text == link.target
             ? fmt::format("<{}>", address)
             : fmt::format("[{}]({})", as_code(one_line(link.text), within), address);
}

std::string as_markdown(const Phrase& phrase, Within within) {
  const std::string line = one_line(phrase.text);
  if (phrase.kind == Phrase::Kind::link && within != Within::summary) {
    return as_link(phrase, within);
  }
  if (phrase.kind == Phrase::Kind::code) {
    return as_code(line, within);
  }
  const bool strong = phrase.tone == Tone::strong || phrase.tone == Tone::bad;
  if ((!strong && phrase.tone != Tone::faint) || within == Within::summary || trim(line).empty()) {
    return as_prose(line, within);
  }
  return fmt::format("{0}{1}{0}", strong ? "**" : "_", as_prose(trim(line), within));
}

}  // namespace

std::string markdown_text(const Text& text, Within within) {
  std::string result;
  for (const Phrase& phrase : text.phrases) {
    const std::string part = as_markdown(phrase, within);
    // Two spans of code that touched would be read as one run of backticks.
    result.append(result.ends_with('`') && part.starts_with('`') ? " " : "").append(part);
  }
  result = trim(result);
  // At the start of a line, these begin a quick action, a workflow command, a list or a rule.
  const bool acts = within == Within::paragraph && result.find_first_of("/:+-=") == 0;
  return acts ? "\\" + result : result;
}

std::string fenced(std::string_view log) {
  const std::string lines = fmt::format("{}", fmt::join(quoted_lines(log), "\n"));
  return lines.empty() ? "" : fmt::format("{0}text\n{1}\n{0}", fence_for(lines, 3), lines);
}

}  // namespace perfgate::doc
