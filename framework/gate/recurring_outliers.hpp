#pragma once

#include <cstddef>
#include <span>

/// One run far from the rest is an accident. Several are what the program does.
namespace perfgate {

enum class Side { floor, ceiling };

/// The furthest that the runs of `baseline` went on `side`, but for a single accident.
double usual_extreme(std::span<const double> baseline, Side side);

/// How many of `samples` lie so far beyond `usual` on `side` that they must count, outliers or not:
/// none, or at least two. `usual` is the furthest that unchanged code is known to go.
std::size_t count_recurring(std::span<const double> samples, double usual, Side side);

/// Whether any of them is beyond all that a machine's hiccup explains, so that it is worth further
/// runs to see if it recurs.
bool has_extreme(std::span<const double> samples, double usual, Side side);

}  // namespace perfgate
