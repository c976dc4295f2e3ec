#include "framework/importers/common/copy_names.hpp"

namespace perfgate {

CopyKind copy_kind_from_name(std::string_view name) {
  const auto has = [&](auto... words) {
    return ((name.find(words) != std::string_view::npos) || ...);
  };
  // A is a CUDA array, and P a peer.
  if (has("HtoD", "HtoA", "HostToDevice")) {
    return CopyKind::h2d;
  }
  if (has("DtoH", "AtoH", "DeviceToHost")) {
    return CopyKind::d2h;
  }
  if (has("DtoD", "DtoA", "AtoD", "AtoA", "DeviceToDevice")) {
    return CopyKind::d2d;
  }
  return has("PtoP") ? CopyKind::p2p : CopyKind::other;
}

}  // namespace perfgate
