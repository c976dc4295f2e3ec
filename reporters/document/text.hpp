#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace perfgate {

/// What a piece of text means to the reader, from which its colour or emphasis follows.
enum class Tone { plain, strong, faint, good, warning, bad };

/// Any text as one printable line. `##[`, which a GitHub runner obeys anywhere in a line, becomes
/// `## [`.
std::string one_line(std::string_view text);

namespace doc {

struct DotPlot;

/// A stretch of text of one kind. No kind is trusted: every renderer escapes them all.
struct Phrase {
  enum class Kind { prose, code, badge, link, arrow, plot, sparkline };

  Kind kind = Kind::prose;
  std::string text;
  Tone tone = Tone::plain;
  /// The address of a link, or the whole of a name that `text` shortens.
  std::string target;
  std::shared_ptr<const DotPlot> plot;
  /// Of a sparkline, from 0 to 1.
  std::vector<float> heights;
};

/// What goes within a line. A string converts to prose: our sentences, which may quote a user's.
///
///     "Differs in " + code(name) + Text(" since yesterday", Tone::faint)
struct Text {
  Text() = default;
  explicit Text(Phrase phrase);
  template <std::convertible_to<std::string_view> String>
  Text(const String& prose, Tone tone = Tone::plain)
      : Text(Phrase{.text = std::string(prose), .tone = tone}) {}

  bool empty() const { return phrases.empty(); }

  /// Its characters alone, not escaped.
  std::string plain() const;

  friend Text operator+(Text first, const Text& second) {
    first.phrases.insert(first.phrases.end(), second.phrases.begin(), second.phrases.end());
    return first;
  }

  /// None is empty.
  std::vector<Phrase> phrases;
};

/// A user's text that stands by itself: a name, a path, a command. A browser shows and searches
/// `whole`, if the name was shortened from it.
Text code(std::string_view name, std::string_view whole = {});

/// A verdict or the like, set off in the colour of `tone`.
Text badge(std::string_view word, Tone tone);

/// A link that shows `label`, or without one, its address. Only the label is left unless the
/// address is of HTTP or HTTPS.
Text link(std::string_view address, std::string_view label = {});

/// `before` and `after` with an arrow between them.
Text from_to(Text before, const Text& after);

/// A small plot within a line, for the formats that can draw.
Text inline_plot(DotPlot plot);

/// The course of `values` within a line, in block characters where it cannot be drawn. Differences
/// of less than a few hundredths of the values do not fill its height.
Text sparkline(std::span<const double> values);

/// `text` with `tone` wherever it has none.
Text toned(Text text, Tone tone);

/// A heading or a label for a page: with a capital letter, unless it is a name such as wall_time.
std::string capitalised(std::string_view words);

/// The lines of a log, each printable and behind a gutter, so that none can be read as a command.
std::vector<std::string> quoted_lines(std::string_view log);

}  // namespace doc
}  // namespace perfgate
