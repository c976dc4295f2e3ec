#pragma once

#include <vector>

#include "framework/model/run.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// The tallies of one traced run, each with one sample.
std::vector<Tally> tally_window(const TraceView& window);

/// Makes `tallies` the entries of the last of `run`'s traced runs.
void add_tallies(Run& run, const std::vector<Tally>& tallies);

}  // namespace perfgate
