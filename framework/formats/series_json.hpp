#pragma once

#include "framework/formats/json.hpp"
#include "framework/model/measurement.hpp"

namespace perfgate {

/// A list of its samples, or an object if there is more to it.
Json to_json(const Series& series);

/// Gives `record` that figure, which is checked against the runs of `measurement`.
void read_series(const JsonField& field, const std::string& quantity, Record& record,
                 const Measurement& measurement);

}  // namespace perfgate
