#pragma once

#include <cstdint>
#include <utility>

#include "framework/model/events.hpp"

/// CUPTI's numbers for copies, which our spool and NVIDIA's profilers all store.
namespace perfgate {

/// From a CUpti_ActivityMemcpyKind. A CUDA array counts as device memory.
CopyKind copy_kind_from_cupti(std::int64_t code);

/// From the CUpti_ActivityMemoryKind of a copy's source and destination.
HostMemory host_memory_from_cupti(CopyKind kind, std::int64_t source, std::int64_t destination);

/// Both of those. Where the code is unknown, the two kinds of memory may give the direction.
std::pair<CopyKind, HostMemory> copy_from_cupti(std::int64_t code, std::int64_t source,
                                                std::int64_t destination);

}  // namespace perfgate
