#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "framework/system/atomic_file.hpp"
#include "framework/system/files.hpp"

struct ZSTD_CCtx_s;  // NOLINT(readability-identifier-naming)
struct ZSTD_DCtx_s;  // NOLINT(readability-identifier-naming)

namespace perfgate {

/// Appends one checksummed zstd frame to a file, a byte at a time.
class ZstdWriter {
 public:
  explicit ZstdWriter(AtomicFile& file);

  void put(std::uint8_t byte) {
    if (pending_.size() == pending_.capacity()) {
      compress(false);
    }
    pending_.push_back(byte);
  }
  void finish() { compress(true); }

 private:
  void compress(bool last);

  AtomicFile* file_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
  std::vector<std::uint8_t> pending_;
};

/// Reads the rest of a file as one zstd frame. Damage throws an Error without a place.
class ZstdReader {
 public:
  ZstdReader(Descriptor file, Path path);

  std::uint8_t get() {
    if (position_ == size_) {
      refill_or_throw();
    }
    return output_[position_++];
  }
  /// Verifies the checksum, and that nothing is left.
  void finish();

 private:
  bool refill();
  void refill_or_throw();

  Descriptor file_;
  Path path_;
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
  std::string input_;
  std::size_t input_position_ = 0;
  std::vector<std::uint8_t> output_;
  std::size_t position_ = 0;
  std::size_t size_ = 0;
  bool ended_ = false;
};

}  // namespace perfgate
