#include "reporters/document/html/html.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "framework/base/names.hpp"
#include "reporters/document/html/assets.hpp"
#include "reporters/document/html/flame_graph.hpp"
#include "reporters/document/html/markup.hpp"
#include "reporters/document/html/plots.hpp"
#include "reporters/document/html/step_plot.hpp"
#include "reporters/document/html/timeline.hpp"
#include "reporters/document/html/trend_plot.hpp"

namespace perfgate {
namespace html {
namespace {

constexpr EnumNames<Tone, 6> k_tone_classes{{"", "strong", "faint", "good", "warning", "bad"}};

std::string phrase_markup(const doc::Phrase& phrase) {
  using Kind = doc::Phrase::Kind;
  std::string text = escape(phrase.text);
  const std::string tone(k_tone_classes.of(phrase.tone));
  const std::string style = attribute("class", phrase.kind == Kind::badge ? "badge " + tone : tone);
  switch (phrase.kind) {
    case Kind::code: return element("code", text, style + attribute("title", phrase.target));
    case Kind::link: return element("a", text, style + attribute("href", phrase.target));
    case Kind::plot: return draw(*phrase.plot);
    case Kind::sparkline: return draw_sparkline(phrase.heights);
    case Kind::prose:
    case Kind::badge:
    case Kind::arrow: break;
  }
  return style.empty() ? text : element("span", text, style);
}

std::string text_markup(const doc::Text& text) {
  std::string markup;
  for (const doc::Phrase& phrase : text.phrases) {
    markup += phrase_markup(phrase);
  }
  return markup;
}

std::string_view alignment(const doc::Column& column) {
  return column.unit ? " class='figure'" : "";
}

std::string row_markup(const doc::Table& table, std::size_t row,
                       const std::vector<doc::ShownColumn>& columns) {
  std::vector<std::string> cells;
  for (const doc::ShownColumn& column : columns) {
    if (column.place == doc::Column::Place::below && !cells.empty()) {
      cells[cells.size() > 1 ? 1 : 0] += element("small", column.cells[row]);
    } else {
      const std::string value = doc::digits_of(table.rows[row][column.index]).value_or("");
      cells.push_back(fmt::format("<td{}{}>{}", alignment(column), attribute("data-value", value),
                                  column.cells[row]));
    }
  }
  return fmt::format("<tr>{}</td></tr>\n", fmt::join(cells, "</td>"));
}

class Page {
 public:
  std::string operator()(const doc::Blocks& blocks) {
    std::string markup;
    for (const doc::Block& block : blocks) {
      markup += std::visit(*this, block.content);
    }
    return markup;
  }

  std::string operator()(const doc::Banner& banner) {
    title_ = title_.empty() ? escape(banner.title.plain()) : title_;
    return fmt::format("<header><h1 class='{}'>{}</h1><p>{}.</p></header>\n",
                       k_tone_classes.of(banner.tone), escape(banner.title.plain()),
                       escape(banner.sentence()));
  }

  std::string operator()(const doc::Paragraph& paragraph) const {
    return element("p", text_markup(paragraph.text));
  }

  std::string operator()(const doc::Caption& caption) const {
    return element("p", text_markup(caption.text), " class='faint'");
  }

  std::string operator()(const doc::Log& log) const { return element("pre", escape(log.text)); }

  std::string operator()(const doc::List& list) const {
    std::string points;
    std::string labelled;
    for (const auto& [label, text, tone] : list.items) {
      if (label.empty()) {
        points += element("li", text_markup(text));
      } else if (!text.empty()) {
        labelled += fmt::format("<p><b>{}:</b> {}</p>\n", escape(doc::capitalised(label)),
                                text_markup(text));
      }
    }
    return element("ul", points) + labelled;
  }

  std::string operator()(const doc::Table& table) const {
    const std::vector<doc::ShownColumn> columns = doc::shown_columns(table, text_markup);
    if (columns.empty()) {
      return "";
    }
    std::string head;
    for (const doc::ShownColumn& column : columns) {
      if (column.place != doc::Column::Place::below) {
        head += fmt::format("<th{}>{}</th>", alignment(column),
                            escape(doc::capitalised(column.heading)));
      }
    }
    std::string body;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      body += row_markup(table, row, columns);
    }
    return fmt::format(
        "<div class='scroll'><table class='{}{}'>\n<thead><tr>{}</tr></thead>\n"
        "<tbody>\n{}</tbody></table></div>\n{}",
        escape(table.name), table.searchable ? " searchable" : "", head, body,
        body.find("<svg class='samples'") == std::string::npos ? "" : k_dot_legend);
  }

  /// The outermost groups are panels that open and close.
  std::string operator()(const doc::Group& group) {
    const bool nested = std::exchange(in_panel_, true);
    const std::string body = (*this)(group.blocks);
    in_panel_ = nested;
    const std::string title = text_markup(group.title + (group.status.empty() ? "" : " ") +
                                          doc::badge(group.status, group.tone));
    const std::string context = text_markup({group.context, Tone::faint});
    if (nested && group.kind != doc::Group::Kind::fold) {
      return element("section", body.empty() ? "" : element("h3", title) + context + body,
                     group.kind == doc::Group::Kind::card ? " class='card'" : "");
    }
    return fmt::format(
        "<details class='panel'{}>\n<summary><h2>{}</h2> {}</summary>\n{}</details>\n",
        group.kind == doc::Group::Kind::fold ? "" : " open", title, context, body);
  }

  std::string operator()(const doc::BarPlot& plot) const { return draw(plot); }
  std::string operator()(const doc::StepPlot& plot) const { return draw(plot); }
  std::string operator()(const doc::TrendPlot& plot) const { return draw(plot); }
  std::string operator()(const doc::FlameGraph& graph) const { return draw(graph); }
  std::string operator()(const doc::Timeline& timeline) { return draw(timeline, timeline_room_); }

  const std::string& title() const { return title_; }

 private:
  std::string title_;
  bool in_panel_ = false;
  std::size_t timeline_room_ = k_timeline_bytes;
};

}  // namespace
}  // namespace html

std::string to_html(const doc::Blocks& blocks) {
  html::Page page;
  const std::string body = page(blocks);
  return fmt::format(
      R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none';
  form-action 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>{}</style>
</head>
<body>
<button id="theme" aria-pressed="false" hidden>Dark</button>
<main>
{}</main>
<script>{}</script>
</body>
</html>
)",
      html::k_style_hash, html::k_script_hash, page.title(), html::k_style, body, html::k_script);
}

}  // namespace perfgate
