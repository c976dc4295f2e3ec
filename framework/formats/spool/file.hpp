#pragma once

#include <cstring>
#include <string_view>
#include <vector>

#include "framework/base/error.hpp"
#include "framework/system/files.hpp"
#include "probes/wire/records.hpp"

namespace perfgate {

/// One record of a spool file, valid until the next is read.
struct SpoolRecord {
  wire::Head head;
  std::string_view contents;

  /// Throws an Error if the record is too short for it.
  template <typename Body>
  Body body() const {
    if (contents.size() < sizeof(Body)) {
      throw Error("", "a record is too short");
    }
    Body result;
    std::memcpy(static_cast<void*>(&result), contents.data(), sizeof result);
    return result;
  }

  /// The text that follows the body, which must have been read.
  template <typename Body>
  std::string_view text() const {
    return contents.substr(sizeof(Body));
  }
};

/// Steps through one process's spool, in the order that each thread wrote. Damage throws an Error.
class SpoolFile {
 public:
  explicit SpoolFile(Path path);

  const wire::FileHeader& header() const { return header_; }
  /// False at the end.
  bool next(SpoolRecord& record) {
    do {
      if (offset_ + sizeof(wire::Head) <= wire::k_chunk_size) {
        std::memcpy(static_cast<void*>(&record.head), &chunk_[offset_], sizeof record.head);
        if (const std::size_t size = record.head.size; size > 0) {
          if (size < sizeof(wire::Head) || offset_ + size > wire::k_chunk_size) {
            refuse_size(size);
          }
          record.contents = {chunk_.data() + offset_ + sizeof(wire::Head),
                             size - sizeof(wire::Head)};
          offset_ += wire::padded(size);
          return true;
        }
      }
    } while (read_chunk());
    return false;
  }
  /// Goes back to the first record.
  void rewind();

 private:
  [[noreturn]] static void refuse_size(std::size_t size);
  bool read_chunk();

  Path path_;
  Descriptor file_;
  wire::FileHeader header_;
  std::vector<char> chunk_;
  std::size_t offset_ = wire::k_chunk_size;
};

}  // namespace perfgate
