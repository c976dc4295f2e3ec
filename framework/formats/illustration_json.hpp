#pragma once

#include "framework/formats/json.hpp"
#include "framework/model/illustration.hpp"

namespace perfgate {

/// Its step times and its outline, whose times are rounded to a ten-thousandth of its length or
/// finer. Null if it has neither.
Json json_of(const Illustration& illustration);

/// Refuses what could not be drawn, such as a bar without a name.
void read_into(const JsonField& field, Illustration& illustration);

}  // namespace perfgate
