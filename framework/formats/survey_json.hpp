#pragma once

#include <string>

#include "framework/model/survey.hpp"

namespace perfgate {

inline constexpr int k_survey_schema = 1;

/// What `history show --format json` prints. No text in it can act on a terminal.
std::string format_survey(const Survey& survey);

}  // namespace perfgate
