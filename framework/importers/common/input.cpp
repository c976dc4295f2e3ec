#include "framework/importers/common/input.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <numeric>
#include <string_view>

#include "framework/base/error.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_input_block = std::size_t{256} * 1024;

/// Profilers' files unpack to tens of times their size.
constexpr std::int64_t k_unpacked_freely = std::int64_t{64} << 20U;
constexpr std::int64_t k_largest_ratio = 200;

void check_ratio(gzFile file) {
  if (::gztell(file) > k_unpacked_freely && ::gzdirect(file) == 0 &&
      ::gztell(file) / k_largest_ratio > ::gzoffset(file)) {
    throw Error("", "the gzip data unpacks to more than 200 times its size",
                "if you trust the file, unpack it with gunzip");
  }
}

gzFile open_for_zlib(const Path& path) {
  const Descriptor file = open_file(path, O_RDONLY);
  gzFile opened = ::gzdopen(::fcntl(file.get(), F_DUPFD_CLOEXEC, 0), "rb");
  if (opened == nullptr) {
    throw Error(path.string(), "cannot read: " + system_message(errno), "raise 'ulimit -n'");
  }
  ::gzbuffer(opened, k_input_block);
  return opened;
}

/// What a gzip file's last four bytes give as its size unpacked, which is never more than the truth
/// unless the file is cut short (RFC 1952). Zero for another file.
std::uint32_t declared_gzip_size(const Path& path, std::uintmax_t packed) {
  const Descriptor file = open_file(path, O_RDONLY);
  std::array<unsigned char, 4> bytes{};
  const auto read_at = [&](std::uintmax_t offset) {
    return ::pread(file.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) ==
           std::ssize(bytes);
  };
  if (!read_at(0) || bytes[0] != 0x1F || bytes[1] != 0x8B || !read_at(packed - bytes.size())) {
    return 0;
  }
  return std::accumulate(bytes.rbegin(), bytes.rend(), std::uint32_t{0},
                         [](std::uint32_t high, unsigned char low) { return high << 8U | low; });
}

}  // namespace

Input::Input(const Path& path) : file_(open_for_zlib(path), ::gzclose) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (const std::string start = read(byte_order_mark.size()); start != byte_order_mark) {
    std::for_each(start.rbegin(), start.rend(),
                  [&](char c) { ::gzungetc(static_cast<unsigned char>(c), file_.get()); });
  }
}

std::size_t Input::read(char* buffer, std::size_t size) {
  const std::size_t filled = ::gzfread(buffer, 1, size, file_.get());
  check_ratio(file_.get());
  int status = Z_OK;
  if (filled < size) {
    ::gzerror(file_.get(), &status);
  }
  switch (status) {
    case Z_OK: return filled;
    case Z_ERRNO: throw Error("", "cannot read: " + system_message(errno), "check the path");
    case Z_BUF_ERROR:
      throw Error("", "the gzip data is cut short", "copy or record the file again");
    default: throw Error("", "the gzip data is damaged", "copy or record the file again");
  }
}

std::string Input::read(std::size_t limit) {
  std::string text;
  for (std::size_t wanted = 0; text.size() == wanted && wanted < limit;) {
    const std::size_t size = text.size();
    wanted = size + std::min(limit - size, k_input_block);
    text.resize(wanted);
    text.resize(size + read(text.data() + size, wanted - size));
  }
  return text;
}

std::string ReadAhead::next_block() {
  const auto read = [this] { return input_.read(k_input_block); };
  std::string block = ahead_.valid() ? ahead_.get() : read();
  if (block.size() == k_input_block) {
    ahead_ = std::async(read);
  }
  return block;
}

std::string read_whole(const Path& path) {
  Input input(path);
  const std::uintmax_t size = std::filesystem::file_size(path);
  check_whole_size(size, path);
  // Nothing is packed better than this by deflate, so a larger figure is no size at all.
  constexpr std::uintmax_t best_ratio = 1032;
  if (const std::uint32_t unpacked = declared_gzip_size(path, size);
      unpacked > k_largest_whole_file && unpacked <= size * best_ratio) {
    throw Error("", "it unpacks to more than 512 MiB, or is cut short",
                "split the run into smaller ones, or copy the file again");
  }
  std::string text = input.read(k_largest_whole_file + 1);
  check_whole_size(text.size(), path);
  return text;
}

}  // namespace perfgate
