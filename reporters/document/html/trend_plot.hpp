#pragma once

#include <span>
#include <string>

#include "reporters/document/plots.hpp"

namespace perfgate::html {

/// As SVG, which needs no script: its tips are titles, and its dots are links.
std::string draw(const doc::TrendPlot& plot);

/// `heights` are from 0 to 1, and not empty.
std::string draw_sparkline(std::span<const float> heights);

}  // namespace perfgate::html
