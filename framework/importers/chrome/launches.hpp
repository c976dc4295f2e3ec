#pragma once

#include "framework/importers/chrome/merged_ranks.hpp"
#include "framework/model/trace.hpp"

namespace perfgate::chrome {

/// Works out what Kineto leaves unsaid about launches. Lists a call nested in another with the same
/// correlation id once. Gives each operation the process of its launch, else of other work on its
/// device, else its rank's first. Events must still be in the file's order.
void infer_launches(Trace& trace, const MergedRanks& ranks);

}  // namespace perfgate::chrome
