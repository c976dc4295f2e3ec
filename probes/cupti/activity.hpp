#pragma once

#include "probes/cupti/api.hpp"

namespace perfgate::probe {

/// Starts recording kernels, copies, memsets and device memory. `api` must outlive the process.
void start_activity(const CudaApi& api);

/// Adds the migrations of managed memory, which CUPTI refuses until the driver has made a context.
/// Does nothing a second time, or before `start_activity`.
void watch_migrations(const CudaApi& api);

/// Has CUPTI hand over the buffers whose records are all complete.
void flush_finished_activity(const CudaApi& api);

/// Has CUPTI hand over everything. Work that is still running arrives without timestamps.
void flush_all_activity(const CudaApi& api);

}  // namespace perfgate::probe
