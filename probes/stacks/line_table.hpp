#pragma once

#include <cstdint>
#include <string_view>

namespace perfgate::probe {

/// How many lines below its code's first line the instruction at byte `offset` is, by the code's
/// line table from Python 3.`minor`. One that has no line gets that of the one before. Any bytes
/// are safe. The formats are in CPython's `Objects/lnotab_notes.txt` and `Objects/locations.md`.
std::int64_t lines_below_first(std::string_view table, std::int64_t offset, std::uint64_t minor);

}  // namespace perfgate::probe
