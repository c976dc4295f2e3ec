#pragma once

#include <map>
#include <mutex>

#include "probes/cupti/api.hpp"

namespace perfgate::probe {

/// The process's live CUDA contexts.
class Contexts {
 public:
  explicit Contexts(const CudaApi& api) : api_(&api) {}

  /// Records the context's device, and returns its ordinal.
  std::uint32_t add(CUcontext context);
  /// Records that its memory is gone, which CUPTI does not.
  void remove(CUcontext context);

  /// Returns when all their work has ended, which may be never.
  void drain();

 private:
  const CudaApi* api_;
  std::mutex mutex_;
  /// With the ordinal of each one's device.
  std::map<CUcontext, std::uint32_t> live_;
};

}  // namespace perfgate::probe
