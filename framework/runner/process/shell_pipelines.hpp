#pragma once

#include <string_view>
#include <vector>

namespace perfgate {

/// The commands that pipes join, in order, as parts of a script.
using Pipeline = std::vector<std::string_view>;

/// The pipelines of a POSIX shell script, each after those inside it. Those whose failure the
/// script expects are left out: conditions, those behind `!` or before `|| true`, and those that
/// run in the background or in a substitution. There are none if the script has syntax that is not
/// POSIX's.
std::vector<Pipeline> find_pipelines(std::string_view script);

}  // namespace perfgate
