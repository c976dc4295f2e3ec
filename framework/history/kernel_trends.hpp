#pragma once

#include <vector>

#include "framework/history/history.hpp"

namespace perfgate::history {

/// The last runs of `track`, with the time of each of the newest one's kernels as their figures,
/// followed through changes of name. Of very many kernels, only the heaviest are kept.
Track kernel_track(const History& history, const Track& track);

}  // namespace perfgate::history
