#include "reporters/document/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <utility>

#include "framework/base/text.hpp"
#include "reporters/document/plots.hpp"

namespace perfgate {

std::string one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\n', ' ');
  std::ranges::replace(line, '\t', ' ');
  return replace_all(line, "##[", "## [");
}

namespace doc {

Text::Text(Phrase phrase) {
  if (!phrase.text.empty() || phrase.plot) {
    phrases.push_back(std::move(phrase));
  }
}

std::string Text::plain() const {
  std::string characters;
  for (const Phrase& phrase : phrases) {
    characters += phrase.text;
  }
  return characters;
}

Text code(std::string_view name, std::string_view whole) {
  return Text(Phrase{Phrase::Kind::code, std::string(name), Tone::plain, std::string(whole)});
}

Text badge(std::string_view word, Tone tone) {
  return Text(Phrase{Phrase::Kind::badge, std::string(word), tone});
}

Text link(std::string_view address, std::string_view label) {
  const std::string shown(label.empty() ? address : label);
  return address.starts_with("https://") || address.starts_with("http://")
             ? Text(Phrase{Phrase::Kind::link, shown, Tone::plain, std::string(address)})
             : code(shown);
}

Text from_to(Text before, const Text& after) {
  return std::move(before) + Text(Phrase{Phrase::Kind::arrow, " \u2192 "}) + after;
}

Text inline_plot(DotPlot plot) {
  return Text(
      Phrase{.kind = Phrase::Kind::plot, .plot = std::make_shared<DotPlot>(std::move(plot))});
}

Text sparkline(std::span<const double> values) {
  constexpr std::array bars{"\u2581", "\u2582", "\u2583", "\u2584",
                            "\u2585", "\u2586", "\u2587", "\u2588"};
  constexpr double least_span = 0.04;
  if (values.empty()) {
    return {};
  }
  const auto [low, high] = std::ranges::minmax(values);
  const double span = std::max(high - low, least_span * std::abs(high));
  Phrase phrase{.kind = Phrase::Kind::sparkline};
  for (const double value : values) {
    const double height = span > 0 && std::isfinite(span) ? (value - low) / span : 0;
    phrase.heights.push_back(static_cast<float>(height));
    phrase.text += bars.at(std::lround(height * (bars.size() - 1)));
  }
  return Text(std::move(phrase));
}

Text toned(Text text, Tone tone) {
  for (Phrase& phrase : text.phrases) {
    phrase.tone = phrase.tone == Tone::plain ? tone : phrase.tone;
  }
  return text;
}

std::string capitalised(std::string_view words) {
  std::string result(words);
  if (!words.empty() && words.find('_') == std::string_view::npos) {
    result[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(result[0])));
  }
  return result;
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

}  // namespace doc
}  // namespace perfgate
