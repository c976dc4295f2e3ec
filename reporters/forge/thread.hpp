#pragma once

#include <vector>

#include "reporters/forge/api.hpp"
#include "reporters/forge/comment.hpp"
#include "reporters/forge/target.hpp"

namespace perfgate::forge {

/// Adds `sections` to the request's comment, or makes one, and keeps what other jobs put there.
/// Throws a PostingFailure.
///
/// No forge can make a write depend on what was read. So this looks again after the target's
/// settling time, and writes anew until no other job has undone it.
void post_sections(const Target& target, std::vector<Section> sections, const Say& say);

}  // namespace perfgate::forge
