#include "framework/importers/chrome/merged_ranks.hpp"

#include <string>

namespace perfgate::chrome {

std::pair<std::string_view, std::string_view> split_rank_label(std::string_view pid) {
  if (pid.empty() || (pid.front() >= '0' && pid.front() <= '9')) {
    return {{}, pid};
  }
  constexpr std::string_view digits = "0123456789";
  const std::size_t cut = pid.find_last_of(" _:/");
  // A label starts with a word and holds a number: "GPU 0" and "7 (python 3)" have none.
  const std::size_t number = pid.find_first_of(digits);
  const bool labelled = cut != std::string_view::npos && number < cut &&
                        pid.find_first_not_of(digits, cut + 1) == std::string_view::npos;
  return labelled ? std::pair(pid.substr(0, cut), pid.substr(cut + 1))
                  : std::pair(std::string_view(), pid);
}

std::uint32_t MergedRanks::Numbering::id_for(Rank rank, std::uint32_t original) {
  const auto [entry, is_new] = ids.try_emplace({rank, original}, original);
  while (is_new && !origins.try_emplace(entry->second, entry->first).second) {
    entry->second = spare++;
  }
  return entry->second;
}

void MergedRanks::name_devices(Trace& trace) const {
  std::map<DeviceId, std::string> names;
  for (const Device& device : trace.devices) {
    names.emplace(device.id, device.name);
  }
  const auto& origins = devices_.origins;
  const auto is_renumbered = [&](DeviceId id) {
    return origins.contains(id) && origins.at(id).second != id;
  };
  std::erase_if(trace.devices, [&](const Device& device) { return is_renumbered(device.id); });
  for (const auto& [id, origin] : origins) {
    if (is_renumbered(id)) {
      trace.devices.push_back({id, names[origin.second]});
    }
  }
}

}  // namespace perfgate::chrome
