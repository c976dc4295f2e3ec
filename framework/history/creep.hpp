#pragma once

#include <span>
#include <string>

#include "framework/history/track.hpp"
#include "framework/model/check.hpp"
#include "framework/system/commits.hpp"

namespace perfgate::history {

/// Sentences on a `check` of the end of `track` against the blessed baseline, which fails: since
/// which commit of `line` it has, and which commits brought it there. `baseline` is the identity of
/// that baseline.
std::string describe_creep(const Check& check, const Track& track, std::span<const Commit> line,
                           const std::string& baseline);

}  // namespace perfgate::history
