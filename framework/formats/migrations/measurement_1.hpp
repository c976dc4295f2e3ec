#pragma once

#include <vector>

#include "framework/formats/json.hpp"
#include "framework/model/measurement.hpp"

namespace perfgate {

/// Schema 1 of baselines and `runs.json` has the other fields of schema 2, but a list of its own
/// shape for each sort of subject. `measurement` has those fields already.
std::vector<Record> read_records_of_schema_1(const JsonField& field,
                                             const Measurement& measurement);

}  // namespace perfgate
