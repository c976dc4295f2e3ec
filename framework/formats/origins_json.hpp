#pragma once

#include "framework/formats/json.hpp"
#include "framework/model/origins.hpp"

namespace perfgate {

/// A few long lists of rows without keys, so that it is small, and takes few lines of a baseline.
Json to_json(const Origins& origins);

Origins read_origins(const JsonField& field);

}  // namespace perfgate
