#pragma once

#include <sys/types.h>

#include "framework/runner/supervisor/protocol.hpp"

/// The caller must be a subreaper that blocks SIGCHLD.
namespace perfgate::supervisor {

enum class Patience { none, some };

/// Gives this process's descendants two seconds to end, or none, then sends them SIGTERM, and a
/// little later SIGKILL. Returns at once if there are none.
Leftovers end_descendants(Patience patience);

}  // namespace perfgate::supervisor
