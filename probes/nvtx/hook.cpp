// The entry points that our Python hook calls through ctypes. They need neither CUDA nor NVTX.

#include "probes/nvtx/handlers.hpp"
#include "probes/spool/writer.hpp"
#include "probes/stacks/own_thread.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate::probe::nvtx {
namespace {

nvtxDomainHandle_t hook_domain() noexcept {
  // A handle is its name. Not create_domain, since a fork could land inside a guarded static.
  static constinit char name[] = "perfgate";  // NOLINT(modernize-avoid-c-arrays)
  return reinterpret_cast<nvtxDomainHandle_t>(name);
}

}  // namespace

extern "C" void perfgate_hook_push(const char* name) noexcept {
  if (recording()) {
    push(hook_domain(), Text(name));
  }
  // Without a GPU, this is the sign of a thread that would launch.
  if (wants_stacks() && name == wire::k_optimizer_step) {
    sample_own_thread();
  }
}

extern "C" void perfgate_hook_pop() noexcept {
  if (recording()) {
    pop(hook_domain());
  }
}

extern "C" void perfgate_hook_mark(const char* name) noexcept {
  if (recording()) {
    mark(hook_domain(), Text(name));
  }
}

}  // namespace perfgate::probe::nvtx
