#include "framework/formats/spool/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <utility>

namespace perfgate {

SpoolFile::SpoolFile(Path path)
    : path_(std::move(path)), file_(open_file(path_, O_RDONLY)), chunk_(wire::k_chunk_size) {
  const bool has_start = read_chunk();
  std::memcpy(static_cast<void*>(&header_), chunk_.data(), sizeof header_);
  offset_ = wire::k_chunk_size;
  // A process that was killed while it created the file had recorded nothing.
  if (!has_start || header_.magic == decltype(header_.magic){}) {
    header_ = {};
    if (read_chunk()) {
      throw Error("", "its header is missing");
    }
  } else if (header_.magic != wire::k_magic || header_.version != wire::k_version) {
    throw Error("", "it was not written by this version's probe");
  } else if (std::filesystem::file_size(path_) < header_.mapped_chunks * wire::k_chunk_size) {
    throw Error("", "it is cut short");
  }
}

void SpoolFile::refuse_size(std::size_t size) {
  throw Error("", fmt::format("a record has the impossible size {}", size));
}

void SpoolFile::rewind() {
  ::lseek(file_.get(), wire::k_chunk_size, SEEK_SET);
  offset_ = chunk_.size();
}

bool SpoolFile::read_chunk() {
  const std::size_t size = read_some(file_, chunk_.data(), chunk_.size(), path_);
  if (size != 0 && size != chunk_.size()) {
    throw Error("", "it is cut short");
  }
  offset_ = size == 0 ? chunk_.size() : 0;
  return size != 0;
}

}  // namespace perfgate
