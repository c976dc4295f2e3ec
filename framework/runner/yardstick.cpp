#include "framework/runner/yardstick.hpp"

#include <fmt/format.h>
#include <zstd.h>

#include <array>
#include <chrono>
#include <random>
#include <string>

#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

/// Like an interpreter, a compressor branches unpredictably and looks things up in tables; and
/// being a library's, it is optimised however we were built.
constexpr int k_yardstick_level = 6;
constexpr std::size_t k_yardstick_bytes = 128 << 10;

std::string yardstick_text() {
  std::minstd_rand random;
  std::string text;
  while (text.size() < k_yardstick_bytes) {
    const auto word = random() % 4096;
    text += fmt::format("{:x} ", word * word * word);
  }
  return text;
}

}  // namespace

void sample_yardstick(Sample& sample) {
  static const std::string text = yardstick_text();
  std::string packed(ZSTD_compressBound(text.size()), 0);
  std::array<double, 5> times{};
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), k_yardstick_level);
    time = static_cast<double>(Nanos(std::chrono::steady_clock::now() - start).count());
  }
  sample.add({subjects::k_yardstick, fmt::format("zstd {}", ZSTD_versionString())}, k_time,
             *stats::median(times));
}

}  // namespace perfgate
