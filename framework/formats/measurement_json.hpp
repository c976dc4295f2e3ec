#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/measurement.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

inline constexpr int k_measurement_schema = 2;

/// A baseline file. The same Measurement always gives the same bytes.
std::string format_baseline(const Measurement& measurement);

/// Throws an Error that names `file` if the text is damaged or has a newer schema. Subjects and
/// quantities that this perfgate does not know are kept.
Measurement parse_baseline(std::string_view text, const Path& file);

/// The same for such a file in a history.
Measurement parse_recorded_run(std::string_view text, const Path& file);

/// The same for `runs.json`: all measurements of one invocation, which `bless` can store later.
std::string format_measurements(std::span<const Measurement> measurements);
std::vector<Measurement> parse_measurements(std::string_view text, const Path& file);

}  // namespace perfgate
