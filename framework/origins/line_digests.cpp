#include "framework/origins/line_digests.hpp"

#include <cstdint>

#include "framework/base/encodings.hpp"

namespace perfgate {
namespace {

/// 18 bits: in a file of 1,000 lines, one changed line in 260 looks like an old one.
constexpr std::size_t k_digest_size = 3;

}  // namespace

std::string digest_of(std::string_view line) {
  // FNV-1a, since the standard's hash may change between releases.
  std::uint32_t hash = 2'166'136'261;
  for (const char c : line) {
    if (c != ' ' && c != '\t' && c != '\r') {
      hash = (hash ^ static_cast<unsigned char>(c)) * 16'777'619U;
    }
  }
  const std::string bytes{static_cast<char>(hash ^ hash >> 24U), static_cast<char>(hash >> 8U),
                          static_cast<char>(hash >> 16U)};
  return to_base64(bytes).substr(0, k_digest_size);
}

std::string digests_of(std::span<const std::string> lines) {
  std::string digests;
  for (const std::string& line : lines) {
    digests += digest_of(line);
  }
  return digests;
}

std::map<std::string_view, int> count_digests(std::string_view digests) {
  std::map<std::string_view, int> counts;
  for (std::size_t at = 0; at < digests.size(); at += k_digest_size) {
    ++counts[digests.substr(at, k_digest_size)];
  }
  return counts;
}

}  // namespace perfgate
