#pragma once

#include "framework/importers/common/importer.hpp"

namespace perfgate {

/// The Chrome trace JSON of XLA's profiler, which JAX writes as `trace.json.gz`.
Importer jax_importer();

}  // namespace perfgate
