#pragma once

#include "framework/formats/json.hpp"
#include "framework/model/rank_summary.hpp"

namespace perfgate {

/// A summary as part of a document; see json_fields.hpp. Reading throws an Error without a place
/// if it is damaged.
Json json_of(const RankSummary& rank);
void read_into(const JsonField& field, RankSummary& rank);

}  // namespace perfgate
