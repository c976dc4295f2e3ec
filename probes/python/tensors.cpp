// Records the memory in tensors. PyTorch's allocator reports it here, and the hook does for JAX.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "probes/spool/writer.hpp"

namespace perfgate::probe {

/// Laid out as c10::Device.
struct TorchDevice {
  static constexpr std::int8_t k_cuda = 1;
  std::int8_t type;
  std::int8_t index;
};

using TorchReporter = void(void* block, std::int64_t change, std::size_t allocated,
                           std::size_t reserved, TorchDevice device);

/// Stands in front of c10::reportMemoryUsageToProfiler, once the hook has made this library global.
/// PyTorch's caching allocator calls that for each block that it hands out or takes back, with or
/// without a profiler. The mangled name holds the signature, so another signature never gets here.
TorchReporter report_torch_memory asm("_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE");

namespace {

struct Held {
  std::atomic<std::uint64_t> by_torch;
  std::atomic<std::uint64_t> by_jax;
};

constinit std::array<Held, 128> held_on{};
constinit std::atomic<TorchReporter*> torchs_own_reporter{};

void record_level(int device, std::atomic<std::uint64_t> Held::* part,
                  std::uint64_t bytes) noexcept {
  const auto ordinal = static_cast<std::uint32_t>(device);
  if (ordinal < held_on.size() && recording()) {
    Held& held = held_on[ordinal];
    (held.*part).store(bytes, std::memory_order_relaxed);
    write(wire::Tensors{now(), held.by_torch + held.by_jax, ordinal});
  }
}

}  // namespace

void report_torch_memory(void* block, std::int64_t change, std::size_t allocated,
                         std::size_t reserved, TorchDevice device) {
  if (device.type == TorchDevice::k_cuda) {
    record_level(device.index, &Held::by_torch, allocated);
  }
  if (TorchReporter* const own = torchs_own_reporter) {
    own(block, change, allocated, reserved, device);
  }
}

extern "C" void perfgate_hook_forward_torch_memory(TorchReporter* own) noexcept {
  torchs_own_reporter = own;
}

extern "C" void perfgate_hook_jax_memory(int device, std::uint64_t bytes) noexcept {
  record_level(device, &Held::by_jax, bytes);
}

}  // namespace perfgate::probe
