#pragma once

#include <string>

#include "reporters/document/document.hpp"

namespace perfgate {

/// One page that needs no other file and may use no network. Only sorting, searching, flame graphs
/// and timelines need its script. Its title is that of the first banner.
std::string to_html(const doc::Blocks& blocks);

}  // namespace perfgate
