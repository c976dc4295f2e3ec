#pragma once

#include <span>
#include <vector>

namespace perfgate::stats {

/// How much higher each machine reads than the rest, by its number. `values` are in the order of
/// time, and `machines` has the number of each one's machine.
///
/// Only neighbours in time are compared, so that changes of the level do not count. A machine that
/// seldom neighbours another gets zero: its offset cannot be told from such a change.
std::vector<double> offsets_at_handovers(std::span<const double> values,
                                         std::span<const int> machines);

/// Corrects those `offsets` that are not zero by what remains of the values once they and the
/// levels are taken out. Residuals beyond `reach` of the usual do not count.
void refine_offsets(std::vector<double>& offsets, std::span<const double> residuals,
                    std::span<const int> machines, double reach);

}  // namespace perfgate::stats
