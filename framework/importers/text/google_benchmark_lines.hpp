#pragma once

#include <optional>
#include <string_view>

#include "framework/formats/json.hpp"

namespace perfgate {

/// Google Benchmark prints its JSON by hand, a member on each line. The program's locale can put
/// separators in its numbers, old versions escape nothing, and on standard output the program's
/// own lines come between results. This reads such a text by its lines. Nothing if it is cut
/// short, or a result is not whole.
std::optional<Json> read_google_benchmark_lines(std::string_view text);

}  // namespace perfgate
