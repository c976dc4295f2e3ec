#pragma once

#include <span>

#include "framework/model/measurement.hpp"

namespace perfgate::history {

/// Whether the figures of both mean the same, so that their runs can be pooled.
bool measure_alike(const Measurement& one, const Measurement& other);

/// The first of `measurements` with the runs of all. They must be alike, and there must be one. It
/// gains no subjects, and its kernels are followed through the others' names.
Measurement pooled(std::span<const Measurement* const> measurements);

/// One figure of those that have it.
Series pooled_series(std::span<const Measurement* const> measurements, const Budget& figure);

}  // namespace perfgate::history
