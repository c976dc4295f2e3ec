#pragma once

#include <span>

#include "framework/model/sample.hpp"
#include "framework/runner/turns/first_run.hpp"
#include "framework/trace/without_pauses.hpp"

/// A program can change beside others without failing: it may size itself by what is free, or run
/// for a time by its own clock. Each of these throws a Collision if it seems to have.
namespace perfgate {

/// `samples` are of one side's runs that were alive together.
void require_like_first(std::span<const Sample> samples, const FirstRun& first, bool is_paired);

/// Reads and sleeps go on in a pause, and so would hide a wait for them.
void require_no_gain_from(std::span<const Pause> pauses);

}  // namespace perfgate
