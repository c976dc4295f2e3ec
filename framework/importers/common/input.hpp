#pragma once

#include <cstddef>
#include <future>
#include <memory>
#include <string>

#include "framework/system/files.hpp"

struct gzFile_s;  // NOLINT(readability-identifier-naming)

namespace perfgate {

/// A file's contents as a stream, unpacked if it is gzip, and without a UTF-8 byte order mark.
class Input {
 public:
  /// Throws an Error that names the file if it cannot be opened.
  explicit Input(const Path& path);

  /// The next `limit` bytes, or as many as are left. Throws an Error without a place if the gzip
  /// data is damaged, cut short, or packed too well to be real.
  std::string read(std::size_t limit);

 private:
  std::size_t read(char* buffer, std::size_t size);

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

/// An `Input` in blocks, each of which is unpacked on another thread while the last is being used.
class ReadAhead {
 public:
  explicit ReadAhead(const Path& path) : input_(path) {}
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;

  /// Empty at the end. Throws as `Input::read` does.
  std::string next_block();

 private:
  Input input_;
  std::future<std::string> ahead_;
};

/// All of a file's `Input`. Throws an Error beyond `k_largest_whole_file`, and before reading any
/// where the file's size or its gzip trailer shows that.
std::string read_whole(const Path& path);

}  // namespace perfgate
