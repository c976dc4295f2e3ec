#pragma once

#include <string>
#include <string_view>

#include "reporters/document/plots.hpp"

namespace perfgate::html {

/// Plots as SVG. Dot plots share one legend.
std::string draw(const doc::DotPlot& plot);
std::string draw(const doc::BarPlot& plot);

inline constexpr std::string_view k_dot_legend =
    "<ul class='legend'><li><i class='baseline'></i>baseline runs, above</li>"
    "<li><i class='current'></i>current runs, below</li>"
    "<li><i class='typical'></i>typical value</li><li><i class='limit'></i>limit</li></ul>\n";

}  // namespace perfgate::html
