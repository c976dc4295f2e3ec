#pragma once

#include <algorithm>
#include <cstdint>
#include <queue>
#include <utility>
#include <vector>

#include "framework/model/huge_pages.hpp"
#include "framework/model/intervals.hpp"
#include "framework/model/nearly_sorted.hpp"

namespace perfgate {

/// One label for each instant, from labelled entries that may overlap. It is fastest when asked in
/// order of time, and is for one thread.
template <typename Label, typename Rank = std::int64_t>
class Timeline {
 public:
  struct Entry {
    Interval time;
    /// Where entries overlap, the highest wins, and of equals the one that ends first.
    Rank rank = 0;
    Label label{};
  };

  /// `background` holds wherever no entry does.
  Timeline(std::vector<Entry> entries, Label background) : background_(background) {
    sort_nearly_sorted(std::span(entries), [](const Entry& entry) { return entry.time.start; });
    // Each piece ends where an entry starts or ends.
    reserve_huge(pieces_, 2 * entries.size());
    const auto loses = [](const Entry* a, const Entry* b) {
      return a->rank != b->rank ? a->rank < b->rank : a->time.end > b->time.end;
    };
    std::priority_queue<const Entry*, std::vector<const Entry*>, decltype(loses)> open(loses);
    Nanos now = Nanos::min();
    const auto advance_to = [&](Nanos until) {
      while (!open.empty() && now < until) {
        const Entry& top = *open.top();
        if (now < top.time.end) {
          const Nanos end = std::min(top.time.end, until);
          pieces_.emplace_back(std::exchange(now, end), end, top.label);
        }
        if (top.time.end <= now) {
          open.pop();
        }
      }
      now = until;
    };
    for (const Entry& entry : entries) {
      advance_to(entry.time.start);
      open.push(&entry);
    }
    advance_to(Nanos::max());
  }

  Label at(Nanos time) const {
    const auto piece = first_after(time);
    return piece != pieces_.end() && piece->time.start <= time ? piece->label : background_;
  }

  /// Calls `visit(Interval, Label)` for stretches that together are exactly `within`.
  template <typename Visit>
  void cover(Interval within, Visit visit) const {
    for (auto piece = first_after(within.start); within.start < within.end;) {
      const Nanos next = piece == pieces_.end() ? within.end : piece->time.start;
      const bool inside = next <= within.start;
      const Nanos end = std::min(within.end, inside ? piece->time.end : next);
      visit(Interval{within.start, end}, inside ? (piece++)->label : background_);
      within.start = end;
    }
  }

 private:
  struct Piece {
    Piece(Nanos start, Nanos end, Label its_label) : time{start, end}, label(its_label) {}

    Interval time;
    Label label;
  };

  auto first_after(Nanos time) const {
    return finger_.seek(pieces_, [&](const Piece& piece) { return piece.time.end <= time; });
  }

  Label background_;
  std::vector<Piece> pieces_;
  mutable Finger finger_;
};

}  // namespace perfgate
