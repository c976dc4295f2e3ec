#pragma once

#include "framework/model/measurement.hpp"
#include "framework/origins/source_tree.hpp"

namespace perfgate {

/// Says of the user's lines in `current`, whose files are in `tree`, whether they changed since
/// `baseline`, and gives it its `changes`. White space does not count. The baseline's digests tell
/// where it has them, since they hold in a shallow clone and for uncommitted code; git tells the
/// rest, if it has the baseline's commit.
void mark_changes(Origins& current, const Measurement& baseline, SourceTree& tree);

}  // namespace perfgate
