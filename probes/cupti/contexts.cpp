#include "probes/cupti/contexts.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "probes/spool/writer.hpp"

namespace perfgate::probe {
namespace {

std::uint32_t record_device(const CudaApi& api, CUcontext context) {
  wire::Device device;
  if (!api.check(api.device_of_context(context, &device.ordinal), "identifying a device")) {
    return device.ordinal;
  }
  const auto handle = static_cast<CUdevice>(device.ordinal);
  std::array<char, 256> name{};
  CUuuid uuid{};
  if (api.device_name(name.data(), name.size() - 1, handle) != CUDA_SUCCESS ||
      api.device_uuid(&uuid, handle) != CUDA_SUCCESS) {
    report_loss(wire::Loss::Kind::cupti_error, "the driver did not name its device");
    return device.ordinal;
  }
  std::memcpy(device.uuid.data(), uuid.bytes, device.uuid.size());
  write(device, name.data());
  return device.ordinal;
}

}  // namespace

std::uint32_t Contexts::add(CUcontext context) {
  const std::uint32_t device = record_device(*api_, context);
  const std::scoped_lock lock(mutex_);
  live_[context] = device;
  return device;
}

void Contexts::remove(CUcontext context) {
  std::uint32_t id = 0;
  api_->id_of_context(context, &id);
  const std::scoped_lock lock(mutex_);
  const auto removed = live_.extract(context);
  if (!removed) {
    return;
  }
  wire::Memory dropped{
      .time = now(), .owner = id, .device = removed.mapped(), .kind = wire::Memory::Kind::dropped};
  write(dropped);
  // CUPTI does not say whose the modules' variables are.
  if (std::ranges::none_of(live_,
                           [&](const auto& other) { return other.second == dropped.device; })) {
    dropped.owner = wire::Memory::k_variables;
    write(dropped);
  }
}

void Contexts::drain() {
  std::unique_lock lock(mutex_);
  const auto contexts = live_;
  lock.unlock();
  // A failure leaves work without timestamps, and that is reported.
  for (const auto& [context, device] : contexts) {
    if (api_->set_context(context) == CUDA_SUCCESS) {
      api_->synchronize();
    }
  }
}

}  // namespace perfgate::probe
