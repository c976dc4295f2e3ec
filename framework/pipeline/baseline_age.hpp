#pragma once

#include <string>

#include "framework/model/measurement.hpp"
#include "framework/model/report.hpp"

namespace perfgate {

/// Gives `baseline` its age at `commit` and on `date`, as far as the repository around `folder` and
/// the dates tell it.
void add_age(BaselineInfo& baseline, const Path& folder, const std::string& commit,
             const std::string& date);

/// Has a report against a stored `reference` show what has happened since besides the change: the
/// baseline's age, and libraries that have another version.
void note_staleness(WorkloadReport& report, const Measurement& reference,
                    const Measurement& current, const Path& folder);

}  // namespace perfgate
