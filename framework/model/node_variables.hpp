#pragma once

namespace perfgate {

/// Names the shared folder of the run that a `perfgate node` is to be a part of.
inline constexpr const char* k_run_variable = "PERFGATE_RUN";

/// Names the folder in which the gate is installed, for a container to mount.
inline constexpr const char* k_prefix_variable = "PERFGATE_PREFIX";

}  // namespace perfgate
