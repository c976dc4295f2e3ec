#pragma once

#include <string>

#include "reporters/document/plots.hpp"

namespace perfgate::html {

/// The boxes, each before its children, for flame_graph.js to lay out.
std::string draw(const doc::FlameGraph& graph);

}  // namespace perfgate::html
