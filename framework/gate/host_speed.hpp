#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "framework/compare/diff.hpp"
#include "framework/gate/ruling.hpp"

/// One machine is not one speed. A neighbour on the other half of a core makes host code take half
/// as long again, for a moment or for minutes. Each traced run has the pace of its launches to tell
/// by, and a figure is judged as it would be if all runs had the baseline's mean pace.
namespace perfgate {

/// The baseline's samples, then the current ones.
using BothSamples = std::array<std::vector<double>, 2>;

/// A figure's traced samples at one speed.
struct AtOneSpeed {
  BothSamples likely;
  /// With the least and the most that the figure may depend on the host.
  std::array<BothSamples, 2> extremes;
  std::string note;
};

/// Whether the sides' launches are enough, and alike enough, to tell the host's speed by.
bool shows_pace(const Diff& diff);

/// Nothing if the host's speed made no difference to the figure, or cannot be told.
std::optional<AtOneSpeed> at_one_speed(const Budget& budget, const Diff& diff);

/// The ruling on `AtOneSpeed::likely`, but inconclusive if that on an `extreme` contradicts it.
Ruling unless_contradicted(Ruling likely, const Ruling& extreme);

}  // namespace perfgate
