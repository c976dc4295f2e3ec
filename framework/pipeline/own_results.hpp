#pragma once

#include "framework/system/files.hpp"

namespace perfgate {

/// Whether `file` starts as a perfgate of any version starts the result of that name, such as
/// `junit.xml`. False for a link, and for what cannot be read.
bool is_own_result(const Path& file);

}  // namespace perfgate
