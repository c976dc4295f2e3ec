#include "reporters/document/terminal_layout.hpp"

#include <algorithm>
#include <numeric>

#include "framework/base/text.hpp"

namespace perfgate::doc {
namespace {

constexpr std::size_t k_prose_width = 100;
constexpr std::size_t k_table_width = 120;
/// Text that is cut or wrapped gets this much, even if the line then runs over.
constexpr std::size_t k_least_room = 32;
constexpr std::size_t k_gap = 2;

std::size_t width_of(std::string_view text) {
  return text.find('\x1b') == std::string_view::npos ? display_width(text)
                                                     : display_width(printable(text));
}

std::size_t room_after(std::size_t margin, std::size_t line_width) {
  return line_width - std::min(margin, line_width - k_least_room);
}

std::size_t widest_of(const std::vector<std::string>& cells) {
  std::size_t widest = 0;
  for (const std::string& cell : cells) {
    widest = std::max(widest, width_of(cell));
  }
  return widest;
}

/// Narrows the widest of the columns that may be cut, until the table fits.
void cut_to_fit(std::vector<ShownColumn>& columns) {
  std::size_t taken = 0;
  std::vector<std::size_t> widths;
  for (const ShownColumn& column : columns) {
    const std::size_t width = k_gap + widest_of(column.cells);
    taken += column.place < Column::Place::cut ? width : 0;
    widths.push_back(column.place == Column::Place::cut ? width : 0);
  }
  while (std::reduce(widths.begin(), widths.end()) > room_after(taken, k_table_width)) {
    --*std::ranges::max_element(widths);
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (std::string& cell : columns[i].cells) {
      if (widths[i] > 0 && width_of(cell) > widths[i] - k_gap) {
        cell = ellipsize(printable(cell), widths[i] - k_gap);
      }
    }
  }
}

/// The lines of a table, which grow by a column at a time. The first is the header.
class Grid {
 public:
  Grid(std::size_t lines, std::size_t indent, Colour colour)
      : lines_(lines, std::string(indent, ' ')), below_(lines), starts_{indent}, colour_(colour) {}

  void add(ShownColumn& column) {
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      std::string& cell = column.cells[i];
      const std::size_t space = cell.find(' ');
      if (column.place == Column::Place::below) {
        add_below(i, i == 0 ? "" : wrap(paint(cell, Tone::faint, colour_), remark_margin()));
      } else if (column.place == Column::Place::wrapped) {
        lines_[i] += wrap(cell, starts_.back());
      } else if (column.widest && width_of(cell) > *column.widest && space != std::string::npos) {
        add_below(i, cell.substr(space + 1));
        cell.resize(space);
      }
    }
    if (column.place < Column::Place::wrapped) {
      add_aligned(column);
    }
  }

  std::string text() const {
    std::string result;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      if (const std::size_t last = lines_[i].find_last_not_of(' '); last != std::string::npos) {
        result.append(lines_[i], 0, last + 1).append("\n");
      }
      result += below_[i];
    }
    return result;
  }

 private:
  void add_aligned(const ShownColumn& column) {
    const std::size_t width = widest_of(column.cells);
    const std::string gap(column.arrow ? 4 : k_gap, ' ');
    const std::string arrow = column.arrow ? paint(" -> ", Tone::faint, colour_) : gap;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      const std::string& cell = column.cells[i];
      const std::string padding(width - width_of(cell), ' ');
      lines_[i] += column.unit ? padding + cell : cell + padding;
      lines_[i] += i == 0 || cell.empty() ? gap : arrow;
    }
    starts_.push_back(starts_.back() + width + gap.size());
  }

  void add_below(std::size_t line, const std::string& remark) {
    if (!remark.empty()) {
      below_[line].append(remark_margin(), ' ').append(remark).append("\n");
    }
  }

  std::size_t remark_margin() const { return starts_[starts_.size() > 1 ? 1 : 0] + k_gap; }

  std::vector<std::string> lines_;
  std::vector<std::string> below_;
  /// Where each column starts, and the next will.
  std::vector<std::size_t> starts_;
  Colour colour_;
};

}  // namespace

std::string wrap(std::string_view text, std::size_t margin) {
  std::string lines;
  std::size_t used = 0;
  for (const std::string_view word : split(text, ' ')) {
    const std::size_t width = width_of(word);
    if (used > 0 && used + 1 + width <= room_after(margin, k_prose_width)) {
      lines.append(" ").append(word);
      used += 1 + width;
    } else if (!word.empty()) {
      lines.erase(lines.find_last_not_of(' ') + 1);
      lines.append(used > 0 ? "\n" + std::string(margin, ' ') : "").append(word);
      used = width;
    }
  }
  return lines;
}

std::string lay_out(std::vector<ShownColumn> columns, std::size_t indent, Colour colour) {
  if (columns.empty()) {
    return "";
  }
  std::ranges::stable_sort(columns, {}, &ShownColumn::place);
  for (ShownColumn& column : columns) {
    column.cells.insert(column.cells.begin(), paint(one_line(column.heading), Tone::faint, colour));
  }
  cut_to_fit(columns);
  Grid grid(columns[0].cells.size(), indent, colour);
  for (ShownColumn& column : columns) {
    grid.add(column);
  }
  return grid.text();
}

}  // namespace perfgate::doc
