#include "framework/model/cupti_codes.hpp"

#include <array>

namespace perfgate {
namespace {

// CUpti_ActivityMemoryKind.
constexpr std::int64_t k_unknown_memory = 0;
constexpr std::int64_t k_pageable_memory = 1;
constexpr std::int64_t k_pinned_memory = 2;
constexpr std::int64_t k_device_memory = 3;
constexpr std::int64_t k_array_memory = 4;
constexpr std::int64_t k_static_memory = 6;

/// Managed memory can be on either side, and device memory on any device.
CopyKind direction_between(std::int64_t source, std::int64_t destination) {
  const auto on_host = [](std::int64_t kind) {
    return kind == k_pageable_memory || kind == k_pinned_memory;
  };
  const auto on_device = [](std::int64_t kind) {
    return kind == k_device_memory || kind == k_array_memory || kind == k_static_memory;
  };
  if (on_host(source) && on_device(destination)) {
    return CopyKind::h2d;
  }
  return on_device(source) && on_host(destination) ? CopyKind::d2h : CopyKind::other;
}

}  // namespace

CopyKind copy_kind_from_cupti(std::int64_t code) {
  using enum CopyKind;
  constexpr std::array by_code{other, h2d, d2h, h2d, d2h, d2d, d2d, d2d, d2d, other, p2p};
  return code >= 0 && code < std::ssize(by_code) ? by_code.at(code) : other;
}

HostMemory host_memory_from_cupti(CopyKind kind, std::int64_t source, std::int64_t destination) {
  if (source == k_pageable_memory || destination == k_pageable_memory) {
    return HostMemory::pageable;
  }
  if (source == k_pinned_memory || destination == k_pinned_memory) {
    return HostMemory::pinned;
  }
  const bool host_unknown = (kind == CopyKind::h2d && source == k_unknown_memory) ||
                            (kind == CopyKind::d2h && destination == k_unknown_memory);
  return host_unknown ? HostMemory::unknown : HostMemory::none;
}

std::pair<CopyKind, HostMemory> copy_from_cupti(std::int64_t code, std::int64_t source,
                                                std::int64_t destination) {
  const CopyKind named = copy_kind_from_cupti(code);
  const CopyKind kind = named == CopyKind::other ? direction_between(source, destination) : named;
  if (kind == CopyKind::other && source == k_unknown_memory && destination == k_unknown_memory) {
    return {kind, HostMemory::unknown};
  }
  return {kind, host_memory_from_cupti(kind, source, destination)};
}

}  // namespace perfgate
