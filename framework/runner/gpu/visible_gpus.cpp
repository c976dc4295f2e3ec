#include "framework/runner/gpu/visible_gpus.hpp"

#include <algorithm>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

/// NVML counts along the PCI bus. CUDA puts the fastest model first, unless it is told otherwise.
bool indices_agree(const std::vector<Device>& installed, const Variables& variables) {
  const auto order = variables.find("CUDA_DEVICE_ORDER");
  return (order != variables.end() && order->second == "PCI_BUS_ID") ||
         std::ranges::adjacent_find(installed, std::not_equal_to<>(), &Device::name) ==
             installed.end();
}

/// The one GPU that an index or the start of a UUID means, or null.
const Device* gpu_meant_by(std::string_view entry, const std::vector<Device>& installed,
                           const Variables& variables) {
  if (const auto index = parse_digits<std::size_t>(entry)) {
    return *index < installed.size() && indices_agree(installed, variables) ? &installed[*index]
                                                                            : nullptr;
  }
  const auto matches = [&](const Device& gpu) { return gpu.uuid.starts_with(entry); };
  return std::ranges::count_if(installed, matches) == 1 ? &*std::ranges::find_if(installed, matches)
                                                        : nullptr;
}

}  // namespace

std::vector<Device> visible_gpus(const std::vector<Device>& installed, const Variables& variables) {
  const auto setting = variables.find("CUDA_VISIBLE_DEVICES");
  if (setting == variables.end()) {
    return installed;
  }
  std::vector<Device> visible;
  if (setting->second.empty()) {
    return visible;
  }
  for (const std::string_view entry : split(setting->second, ',')) {
    // The customary way to hide the rest.
    if (trim(entry) == "-1") {
      break;
    }
    const Device* gpu = gpu_meant_by(trim(entry), installed, variables);
    if (gpu == nullptr) {
      return installed;
    }
    if (std::ranges::count(visible, *gpu) == 0) {
      visible.push_back(*gpu);
    }
  }
  return visible;
}

}  // namespace perfgate
