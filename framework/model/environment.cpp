#include "framework/model/environment.hpp"

#include <fmt/ranges.h>

namespace perfgate {

std::string machine_fingerprint(std::string_view identity) {
  // FNV-1a: unlike std::hash, it is the same in every build.
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : identity) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }
  return identity.empty() ? "" : fmt::format("{:016x}", hash);
}

std::string gpu_uuid_text(std::span<const std::uint8_t, 16> bytes) {
  const auto hex = [&](std::size_t from, std::size_t count) {
    return fmt::format("{:02x}", fmt::join(bytes.subspan(from, count), ""));
  };
  return fmt::format("GPU-{}-{}-{}-{}-{}", hex(0, 4), hex(4, 2), hex(6, 2), hex(8, 2), hex(10, 6));
}

std::string cuda_version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

}  // namespace perfgate
