#include "reporters/document/draft.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "framework/base/text.hpp"

namespace perfgate::doc {
namespace {

void write_draft(const Draft& draft, std::string& text) {
  const std::size_t before = text.size();
  text += draft.left_out ? "" : draft.start;
  for (const Draft& part : draft.parts) {
    write_draft(part, text);
  }
  if (!draft.importance && text.size() == before + draft.start.size()) {
    text.resize(before);
  } else {
    text += draft.end;
  }
}

void find_spare_rows(Draft& draft, std::vector<Draft*>& rows) {
  if (draft.importance && draft.importance != Importance::essential) {
    rows.push_back(&draft);
  }
  for (Draft& part : draft.parts) {
    find_spare_rows(part, rows);
  }
}

}  // namespace

std::string fit(Draft draft, std::size_t limit) {
  std::vector<Draft*> rows;
  find_spare_rows(draft, rows);
  const std::size_t all = rows.size();
  const auto with_first = [&](std::size_t count) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i]->left_out = i >= count;
    }
    std::string text;
    write_draft(draft, text);
    if (count < all) {
      text += "_Left out to fit the size limit: " + counted(all - count, "row") +
              " of least importance. `report.md` in the run's output has everything._\n";
    } else if (!text.empty()) {
      text.pop_back();
    }
    return text;
  };
  if (std::string whole = with_first(all); whole.size() <= limit) {
    return whole;
  }
  // One huge row must not push out all that matters less.
  for (Draft* row : rows) {
    row->left_out = row->start.size() > limit / 4;
  }
  std::erase_if(rows, std::mem_fn(&Draft::left_out));
  std::ranges::stable_sort(rows, std::greater(), &Draft::importance);

  std::size_t fits = 0;
  for (std::size_t too_many = rows.size() + 1; fits + 1 < too_many;) {
    const std::size_t count = std::midpoint(fits, too_many);
    (with_first(count).size() <= limit ? fits : too_many) = count;
  }
  return with_first(fits);
}

}  // namespace perfgate::doc
