#pragma once

#include <string>
#include <string_view>

/// Libraries spell out in a kernel's name how its work is cut up and scheduled. They choose that
/// anew for each size of problem and in each release, while the operation stays the same.
namespace perfgate {

/// Whether `name`, which may be mangled, is of such a library.
bool has_tiles(std::string_view name);

/// The C++ spelling of such a name without its tiles, stages and schedules.
std::string without_tiles(std::string text);

}  // namespace perfgate
