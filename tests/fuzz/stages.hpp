#pragma once

#include "framework/model/measurement.hpp"
#include "framework/model/report.hpp"
#include "framework/model/trace.hpp"

/// What perfgate goes on to do with a file that parsed. Extreme values overflow only there.
namespace perfgate::fuzz {

/// Takes every metric of `trace` in one window and writes all its tables, whatever its losses.
void measure(Trace trace);

/// Judges and diagnoses `current`.
WorkloadReport gate(const Measurement& baseline, const Measurement& current);

/// Writes `report` in every form.
void render(const Report& report);

}  // namespace perfgate::fuzz
