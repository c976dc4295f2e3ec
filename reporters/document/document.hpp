#pragma once

#include <concepts>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "reporters/document/plots.hpp"
#include "reporters/document/table.hpp"
#include "reporters/document/text.hpp"

/// What is shown to people, apart from any format. Any text may go in: the renderers alone escape
/// it, and they leave out a block that has nothing to show.
namespace perfgate::doc {

struct Block;
using Blocks = std::vector<Block>;

/// The top of a report. A terminal shows `word` where a page has `title`.
struct Banner {
  std::string word;
  Text title;
  Tone tone = Tone::plain;
  std::vector<std::string> clauses;

  /// The clauses on one line, without a full stop.
  std::string sentence() const;
};

struct Paragraph {
  Text text;
};

/// A faint line that belongs to the block or the title above it.
struct Caption {
  Text text;
};

/// An item without text is left out.
struct Item {
  /// In lower case, and may be empty: "hint".
  std::string label;
  Text text;
  Tone tone = Tone::strong;
};

struct List {
  std::vector<Item> items;
};

/// Lines that are shown as they are, such as a program's output.
struct Log {
  std::string text;
};

/// Blocks under a title, which may be empty.
struct Group {
  /// A page shows only the title of a fold until it is opened, and sets a card off from the rest.
  enum class Kind { open, fold, card };

  Text title;
  Blocks blocks;
  Kind kind = Kind::open;
  /// What follows the title: a verdict, and the circumstances.
  std::string status;
  Tone tone = Tone::plain;
  std::string context;
};

/// From the first to be left out of a document that is too long, to what never is.
enum class Importance { detail, passed, evidence, check, cause, note, essential };

struct Block {
  using Content = std::variant<Banner, Paragraph, Caption, List, Table, Log, Group, BarPlot,
                               StepPlot, TrendPlot, FlameGraph, Timeline>;

  template <std::convertible_to<Content> Kind>
  Block(Kind kind, Importance how_much = Importance::essential)
      : content(std::move(kind)), importance(how_much) {}

  Content content;
  /// Of each of its rows or items. That of a group is only its context's.
  Importance importance;
};

/// Adds `more` to `blocks`. Lists of one importance that meet become one list.
void append(Blocks& blocks, Blocks more);

}  // namespace perfgate::doc
