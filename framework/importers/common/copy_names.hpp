#pragma once

#include <string_view>

#include "framework/model/events.hpp"

namespace perfgate {

/// The direction in a name such as "[CUDA memcpy HtoD]" or "CopyHostToDevice"; `other` if it has
/// none, or is from host to host.
CopyKind copy_kind_from_name(std::string_view name);

/// From the names of the memory at a copy's two ends, such as "Pageable" and "Device", in any case.
HostMemory host_memory_of(CopyKind kind, std::string_view source, std::string_view destination);

}  // namespace perfgate
