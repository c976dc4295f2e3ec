#include "reporters/document/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "framework/base/names.hpp"
#include "framework/base/text.hpp"
#include "reporters/document/draft.hpp"
#include "reporters/document/markdown_text.hpp"

namespace perfgate {
namespace doc {
namespace {

/// A check mark, a warning sign and a cross mark.
constexpr EnumNames<Tone, 6> k_icons{{"", "", "", "\u2705 ", "\u26a0\ufe0f ", "\u274c "}};

Draft draft_of(const Blocks& blocks);

/// Writes one block.
class Markdown {
 public:
  explicit Markdown(Importance importance) : importance_(importance) {}

  Draft operator()(const Banner& banner) const {
    return row(fmt::format("## {}{}\n\n**Result:** {}.\n\n", k_icons.of(banner.tone),
                           markdown_text(banner.title), markdown_text(banner.sentence())));
  }

  Draft operator()(const Paragraph& paragraph) const {
    return whole(markdown_text(paragraph.text));
  }

  Draft operator()(const Caption& caption) const {
    return whole(markdown_text(toned(caption.text, Tone::faint)));
  }

  Draft operator()(const Log& log) const { return whole(fenced(log.text)); }

  Draft operator()(const List& list) const {
    Draft draft{.end = "\n"};
    for (const auto& [label, text, tone] : list.items) {
      if (!text.empty()) {
        // Strong words at the start serve as the label.
        const bool labelled = !label.empty() && text.phrases[0].tone != Tone::strong;
        const Text item =
            labelled ? Text(capitalised(label) + ":", Tone::strong) + " " + text : text;
        draft.parts.push_back(row(fmt::format("- {}\n", markdown_text(item))));
      }
    }
    return draft;
  }

  Draft operator()(const Table& table) const {
    std::vector<ShownColumn> columns =
        shown_columns(table, [](const Text& text) { return markdown_text(text, Within::table); });
    const auto remarks = std::ranges::stable_partition(
        columns, [](const Column& column) { return column.place != Column::Place::below; });
    const std::span<const ShownColumn> shown(columns.begin(), remarks.begin());
    if (shown.empty()) {
      return {};
    }
    Draft rows{.end = "\n"};
    std::string rule;
    for (const ShownColumn& column : shown) {
      rows.start += fmt::format("| {} ", markdown_text(capitalised(column.heading), Within::table));
      rule += column.unit ? "|--:" : "|---";
    }
    rows.start += "|\n" + rule + "|\n";

    const Markdown aside(std::min(importance_, Importance::evidence));
    const ShownColumn& subject = shown[shown.size() > 1 ? 1 : 0];
    Draft notes{.end = "\n"};
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      std::string line;
      for (const ShownColumn& column : shown) {
        line += fmt::format("| {} ", column.cells[i]);
      }
      rows.parts.push_back(row(line + "|\n"));
      for (const ShownColumn& remark : remarks) {
        if (!remark.cells[i].empty()) {
          const std::string item = fmt::format("- {}: {}\n", subject.cells[i], remark.cells[i]);
          notes.parts.push_back(aside.row(replace_all(item, "\\|", "|")));
        }
      }
    }
    return {.parts = {std::move(rows), std::move(notes)}};
  }

  Draft operator()(const Group& group) const {
    const Text title = group.status.empty() ? group.title : group.title + ": " + group.status;
    const std::string_view icon = k_icons.of(group.tone);
    Draft draft = draft_of(group.blocks);
    if (!group.context.empty()) {
      draft.parts.insert(draft.parts.begin(), whole(markdown_text("On " + group.context)));
    }
    if (group.kind == Group::Kind::fold) {
      draft.start = fmt::format("<details>\n<summary>{}{}</summary>\n\n", icon,
                                markdown_text(title, Within::summary));
      draft.end = "</details>\n\n";
    } else {
      draft.start =
          title.empty() ? "---\n\n" : fmt::format("### {}{}\n\n", icon, markdown_text(title));
    }
    return draft;
  }

  Draft operator()(const BarPlot& /*plot*/) const { return {}; }
  Draft operator()(const StepPlot& /*plot*/) const { return {}; }
  Draft operator()(const TrendPlot& /*plot*/) const { return {}; }
  Draft operator()(const FlameGraph& /*graph*/) const { return {}; }
  Draft operator()(const Timeline& /*timeline*/) const { return {}; }

 private:
  Draft row(std::string text) const {
    return {.start = std::move(text), .importance = importance_};
  }

  /// A block that is one row.
  Draft whole(const std::string& text) const { return text.empty() ? Draft() : row(text + "\n\n"); }

  Importance importance_;
};

Draft draft_of(const Blocks& blocks) {
  Draft draft;
  for (const Block& block : blocks) {
    draft.parts.push_back(std::visit(Markdown(block.importance), block.content));
  }
  return draft;
}

}  // namespace
}  // namespace doc

std::string to_markdown(const doc::Blocks& blocks, std::size_t limit) {
  return doc::fit(doc::draft_of(blocks), limit);
}

std::string cut_markdown(std::string_view markdown, std::size_t limit) {
  constexpr std::string_view end_of_fold = "</details>\n\n";
  constexpr std::string_view notice =
      "_Cut to fit the size limit. `report.md` in the run's output has everything._\n";
  if (markdown.size() <= limit) {
    return std::string(markdown);
  }
  // No block has a blank line in it, since a log's lines are behind a gutter.
  std::size_t kept = 0;
  std::string ending(notice);
  for (std::size_t end = 0; (end = markdown.find("\n\n", kept)) != std::string_view::npos;) {
    const std::string_view block = markdown.substr(kept);
    std::string next = ending;
    if (block.starts_with("<details>")) {
      next.insert(0, end_of_fold);
    } else if (block.starts_with(end_of_fold) && next.starts_with(end_of_fold)) {
      next.erase(0, end_of_fold.size());
    }
    if (end + 2 + next.size() > limit) {
      break;
    }
    kept = end + 2;
    ending = next;
  }
  return ending.size() > limit ? "" : std::string(markdown.substr(0, kept)) + ending;
}

}  // namespace perfgate
