#pragma once

#include <span>
#include <string>

#include "framework/model/survey.hpp"
#include "reporters/commit_links.hpp"
#include "reporters/document/plots.hpp"

namespace perfgate::doc {

/// All of `figure`'s runs, on the line of `commits`.
TrendPlot plot_history(const FigureHistory& figure, std::span<const Commit> commits,
                       const CommitLinks& links);

}  // namespace perfgate::doc
