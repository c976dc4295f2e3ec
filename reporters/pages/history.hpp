#pragma once

#include "framework/model/survey.hpp"
#include "reporters/commit_links.hpp"
#include "reporters/sections/sections.hpp"

namespace perfgate::doc {

/// Each workload's levels and change points. In full, it is the dashboard.
Blocks history_page(const Survey& survey, Detail detail, const CommitLinks& links);

}  // namespace perfgate::doc
