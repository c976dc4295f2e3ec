#pragma once

#include <string>

#include "reporters/document/plots.hpp"

namespace perfgate::html {

/// The description, the plot as SVG, and its legend. The baseline is an area and the current side a
/// line, so that no colour is needed to tell them apart.
std::string draw(const doc::StepPlot& plot);

}  // namespace perfgate::html
