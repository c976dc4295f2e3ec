#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/run.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

inline constexpr int k_run_schema = 1;

/// A baseline file. The same Run always gives the same bytes.
std::string format_run(const Run& run);

/// Throws an Error that names `file` if the text is damaged or has a newer schema.
Run parse_run(std::string_view text, const Path& file);

/// The same for all Runs of one invocation, which `bless` can store later.
std::string format_runs(std::span<const Run> runs);
std::vector<Run> parse_runs(std::string_view text, const Path& file);

}  // namespace perfgate
