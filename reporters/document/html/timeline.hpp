#pragma once

#include <cstddef>
#include <string>

#include "reporters/document/plots.hpp"

namespace perfgate::html {

/// What all timelines of a page may take together.
inline constexpr std::size_t k_timeline_bytes = 12'000'000;

/// The captions and the data from which timeline.js draws. Its bytes are taken from `room`. If they
/// do not fit, it says so instead.
std::string draw(const doc::Timeline& timeline, std::size_t& room);

}  // namespace perfgate::html
