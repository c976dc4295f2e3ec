#pragma once

#include <string>
#include <string_view>

namespace perfgate::probe {

/// "libcublas=12.4.5.8" for a line of /proc/self/maps that ends in that CUDA library. Empty for
/// any other file, and for one that is named for its major version alone.
std::string cuda_library_in(std::string_view mapping);

/// Writes a mark for each of those that this process has loaded.
void mark_cuda_libraries();

}  // namespace perfgate::probe
