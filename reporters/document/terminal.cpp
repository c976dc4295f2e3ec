#include "reporters/document/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "framework/base/names.hpp"
#include "framework/base/workflow_commands.hpp"
#include "reporters/document/terminal_layout.hpp"

namespace perfgate {
namespace doc {
namespace {

class Terminal {
 public:
  Terminal(Colour colour, std::size_t indent) : colour_(colour), indent_(indent) {}

  std::string operator()(const Blocks& blocks) const {
    std::string result;
    bool needs_space = false;
    for (const auto& [content, importance] : blocks) {
      const std::string lines = std::visit(*this, content);
      if (std::holds_alternative<Caption>(content) || std::holds_alternative<Log>(content)) {
        result += lines;
      } else if (!lines.empty()) {
        result.append(std::exchange(needs_space, true) ? "\n" : "").append(lines);
      }
    }
    return result;
  }

  std::string operator()(const Text& text) const {
    std::string result;
    for (const Phrase& phrase : text.phrases) {
      const bool is_arrow = phrase.kind == Phrase::Kind::arrow;
      result += paint(is_arrow ? " -> " : one_line(phrase.text), phrase.tone, colour_);
    }
    return result.erase(result.find_last_not_of(' ') + 1);
  }

  std::string operator()(const Banner& banner) const {
    std::string word = banner.word;
    std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::toupper(c); });
    List list;
    for (const std::string& clause : banner.clauses) {
      list.items.push_back({std::exchange(word, {}), Text(clause, Tone::strong), banner.tone});
    }
    return (*this)(list);
  }

  std::string operator()(const Paragraph& paragraph) const {
    return line(wrap((*this)(paragraph.text), indent_));
  }

  std::string operator()(const Caption& caption) const {
    return line((*this)(toned(caption.text, Tone::faint)));
  }

  std::string operator()(const List& list) const {
    Table table{{text_column(""), text_column("", Column::Place::wrapped)}};
    for (const auto& [label, text, tone] : list.items) {
      if (!text.empty()) {
        table.rows.push_back({Text(label, tone), text});
      }
    }
    return (*this)(table);
  }

  std::string operator()(const Table& table) const {
    return lay_out(shown_columns(table, *this), indent_, colour_);
  }

  std::string operator()(const Log& log) const {
    std::string lines;
    for (const std::string& quoted : quoted_lines(log.text)) {
      lines += line(paint(quoted, Tone::faint, colour_));
    }
    return lines;
  }

  std::string operator()(const Group& group) const {
    Text heading = toned(group.title, Tone::strong);
    if (!group.status.empty()) {
      heading = heading + "  " + Text(group.status, group.tone);
    }
    if (!group.context.empty()) {
      heading = heading + "  " + Text("(" + group.context + ")", Tone::faint);
    }
    return line((*this)(heading)) + Terminal(colour_, indent_ + 2)(group.blocks);
  }

  std::string operator()(const BarPlot& /*plot*/) const { return ""; }
  std::string operator()(const StepPlot& /*plot*/) const { return ""; }
  std::string operator()(const TrendPlot& /*plot*/) const { return ""; }
  std::string operator()(const FlameGraph& /*graph*/) const { return ""; }
  std::string operator()(const Timeline& /*timeline*/) const { return ""; }

 private:
  std::string line(const std::string& text) const {
    return text.empty() ? "" : std::string(indent_, ' ') + text + '\n';
  }

  Colour colour_;
  std::size_t indent_;
};

}  // namespace
}  // namespace doc

std::string paint(std::string_view text, Tone tone, Colour colour) {
  static constexpr EnumNames<Tone, 6> codes{{"", "1", "2", "32", "33", "1;31"}};
  if (colour == Colour::off || tone == Tone::plain || text.empty()) {
    return std::string(text);
  }
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.of(tone), text);
}

std::string to_terminal(const doc::Blocks& blocks, Colour colour) {
  return without_workflow_commands(doc::Terminal(colour, 0)(blocks));
}

}  // namespace perfgate
