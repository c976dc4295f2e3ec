#pragma once

#include <cstddef>
#include <vector>

#include "framework/model/excerpt.hpp"

namespace perfgate {

/// The bars of one lane, as they are gathered.
struct ExcerptRow {
  std::vector<Excerpt::Bar> bars;
  std::size_t events = 0;
  /// Of what was added to the last bar.
  Nanos longest{};

  /// Joins neighbours that together last no longer than `grain`, so no longer gap is ever hidden.
  void add(const Excerpt::Bar& bar, Nanos grain) {
    events += bar.events;
    if (bars.empty() || grain == Nanos{} || bar.time.end - bars.back().time.start > grain) {
      bars.push_back(bar);
      longest = bar.time.duration();
      return;
    }
    Excerpt::Bar& last = bars.back();
    last.time.end = bar.time.end;
    last.events += bar.events;
    if (bar.time.duration() > longest) {
      longest = bar.time.duration();
      last.name = bar.name;
      last.kind = bar.kind;
    }
  }
};

/// Those of all its lanes.
inline std::size_t bars_in(const Excerpt& excerpt) {
  std::size_t bars = 0;
  for (const Excerpt::Lane& lane : excerpt.lanes) {
    bars += lane.bars.size();
  }
  return bars;
}

}  // namespace perfgate
