#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "framework/base/error.hpp"

namespace perfgate {

using Path = std::filesystem::path;

/// "cannot ACTION", with the system's reason and a remedy for it.
Error file_error(const Path& path, std::string_view action, int error_number);
Error error_from(const std::filesystem::filesystem_error& failure);

/// A pointer that stands where Git LFS would have put a file. The file itself is not damaged, and
/// must not be replaced.
class LfsPointer : public Error {
 public:
  explicit LfsPointer(const Path& path);
};

/// The most that is read into memory whole, in bytes.
inline constexpr std::size_t k_largest_whole_file = std::size_t{512} << 20U;

/// Throws an Error that names `path` if `size` is more than that.
void check_whole_size(std::uintmax_t size, const Path& path);

/// `path` as an absolute one without links, dots or a last slash, as far as it can be followed.
Path real_path(const Path& path);

/// Owns a file descriptor; a negative one stands for none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

/// Opens `path` with the flags of open(2), closed on exec. Throws an Error that names it,
/// which is an LfsPointer if it is one and is only to be read.
Descriptor open_file(const Path& path, int flags);

/// Fills `buffer` as far as the input goes and returns how far that was. `path` names it in errors.
std::size_t read_some(const Descriptor& file, char* buffer, std::size_t size, const Path& path);

/// Writes all of `bytes`. Throws an Error that names `path`.
void write_all(const Descriptor& file, std::string_view bytes, const Path& path);

/// Everything that is left to read, up to `k_largest_whole_file`. `path` names the input in errors.
std::string read_rest(const Descriptor& file, const Path& path);

/// The whole file. Throws an Error that names it; before reading any, if it is too large.
std::string read_file(const Path& path);

/// The last `lines` lines of a file, from at most its last 8 KiB; empty if it cannot be read.
std::string read_tail(const Path& path, std::size_t lines);

/// What follows `key` in the first line of `file` that has it. Nothing if it cannot be read.
std::optional<std::string> text_after(const Path& file, std::string_view key);

/// Creates `folder` and its parents, and throws an Error unless files can be made in it.
void make_writable_folder(const Path& folder);

/// Removes a file that an earlier command may have left in the output folder. Throws an Error that
/// calls it a `kind`, such as "log", if it stays.
void remove_earlier_output(const Path& file, std::string_view kind);

/// A private folder under $TMPDIR, removed with its contents.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

/// `name` as one path component that cannot leave its folder. Other bytes than letters, digits and
/// `._=+,-` are percent-encoded, so different names never share a file.
std::string safe_file_name(std::string_view name);

}  // namespace perfgate
