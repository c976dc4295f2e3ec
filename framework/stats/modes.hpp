#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace perfgate::stats {

/// The lower and the upper mode of samples that fall into two: groups of at least two, with a gap
/// between them that is several times the noise within them. Nothing for any other samples.
std::optional<std::array<std::vector<double>, 2>> split_modes(std::span<const double> samples);

/// Two sets of samples with the step between their two modes taken out.
struct Levelled {
  std::vector<double> before;
  std::vector<double> after;
};

/// Post-stratification: where both sets draw on the same two modes, in shares that chance explains,
/// how many runs of each fell in the upper one is luck, and no part of a change between them.
/// Nothing otherwise, nor unless `before` shows both modes.
std::optional<Levelled> level_modes(std::span<const double> before, std::span<const double> after);

}  // namespace perfgate::stats
