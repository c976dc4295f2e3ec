#pragma once

#include <memory>
#include <optional>

#include "framework/model/measurement.hpp"

namespace perfgate {

/// The steps in the window of a typical run, if it has any.
std::optional<int> steps_of(const Measurement& measurement);

/// `side` with each run's sums scaled to the steps of `model`, so that the two compare per step.
/// Null if that would change nothing, or unless the window of both is the same loop's steps.
std::shared_ptr<const Measurement> scaled_to_steps(const Measurement& side,
                                                   const Measurement& model);

/// Whether the window of both is the same loop's steps.
bool compare_per_step(const Measurement& one, const Measurement& other);

/// Whether a step is the same thing on both sides, as far as they tell.
bool have_like_steps(const Measurement& one, const Measurement& other);

}  // namespace perfgate
