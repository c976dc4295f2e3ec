#include "framework/importers/common/copy_names.hpp"

#include "framework/base/text.hpp"

namespace perfgate {

CopyKind copy_kind_from_name(std::string_view name) {
  const auto has = [&](auto... words) {
    return ((name.find(words) != std::string_view::npos) || ...);
  };
  // A is a CUDA array, and P a peer.
  if (has("HtoD", "HtoA", "HostToDevice", "Host-to-Device", "Host-to-Array", "H2D")) {
    return CopyKind::h2d;
  }
  if (has("DtoH", "AtoH", "DeviceToHost", "Device-to-Host", "Array-to-Host", "D2H")) {
    return CopyKind::d2h;
  }
  if (has("DtoD", "DtoA", "AtoD", "AtoA", "DeviceToDevice", "Device-to-Device", "Device-to-Array",
          "Array-to-Device", "Array-to-Array", "D2D")) {
    return CopyKind::d2d;
  }
  return has("PtoP", "Peer-to-Peer", "P2P") ? CopyKind::p2p : CopyKind::other;
}

HostMemory host_memory_of(CopyKind kind, std::string_view source, std::string_view destination) {
  const auto either_is = [&](std::string_view memory) {
    return lower_case(source) == memory || lower_case(destination) == memory;
  };
  if (either_is("pageable") || either_is("pinned")) {
    return either_is("pageable") ? HostMemory::pageable : HostMemory::pinned;
  }
  const bool on_devices = kind == CopyKind::d2d || kind == CopyKind::p2p || either_is("managed");
  return on_devices ? HostMemory::none : HostMemory::unknown;
}

}  // namespace perfgate
