#pragma once

#include <string_view>

#include "framework/model/events.hpp"

namespace perfgate {

/// The direction in a name such as "[CUDA memcpy HtoD]" or "CopyHostToDevice"; `other` if it has
/// none, or is from host to host.
CopyKind copy_kind_from_name(std::string_view name);

}  // namespace perfgate
