#pragma once

#include <span>

#include "framework/model/calibration.hpp"
#include "reporters/document/document.hpp"

namespace perfgate::doc {

/// What `bless` stored or refused, and what that changed.
Blocks blessing_page(std::span<const Blessing> blessings);

/// What `calibrate` found: a table for each workload, and what its columns mean.
Blocks calibration_page(std::span<const Calibration> calibrations);

}  // namespace perfgate::doc
