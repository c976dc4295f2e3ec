#pragma once

#include "framework/importers/chrome/merged_ranks.hpp"
#include "framework/importers/common/json_reader.hpp"
#include "framework/model/trace.hpp"

namespace perfgate::chrome {

/// How much a file's events look like Kineto's.
enum class Likeness {
  none,
  /// Some have one of its categories, of those that other tools use too.
  ambiguous,
  certain,
};

/// Adds the events of the array that `json` has just entered to `trace`, and to `trace.captured`
/// what they show to have been recorded. Until `settle_timeline`, times are the file's own and
/// `trace.memory` holds totals.
Likeness read_timeline(JsonReader& json, MergedRanks& ranks, Trace& trace);

/// Adds `base`, which a file may give after its events, to every time, and turns totals of memory
/// into changes.
void settle_timeline(Trace& trace, Nanos base);

}  // namespace perfgate::chrome
