#include "framework/system/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"

namespace perfgate {
namespace {

/// Leaves the file's position alone. A pipe has none, and is taken for no pointer.
bool is_lfs_pointer(const Descriptor& file) {
  constexpr std::string_view mark = "version https://git-lfs.github.com/spec/";
  std::array<char, mark.size()> start{};
  return ::pread(file.get(), start.data(), start.size(), 0) == std::ssize(start) &&
         std::ranges::equal(start, mark);
}

}  // namespace

Error file_error(const Path& path, std::string_view action, int error_number) {
  const auto remedy = [&] {
    switch (error_number) {
      case ENOSPC:
      case EDQUOT: return "free some space, or choose another place";
      case EACCES:
      case EPERM:
      case EROFS: return "check its permissions, or choose another place";
      case ENAMETOOLONG: return "shorten the name";
      default: return "check the path";
    }
  };
  return {path.string(), fmt::format("cannot {}: {}", action, system_message(error_number)),
          remedy()};
}

Error error_from(const std::filesystem::filesystem_error& failure) {
  return file_error(failure.path1(), "use it", failure.code().value());
}

LfsPointer::LfsPointer(const Path& path)
    : Error(path.string(), "this is a Git LFS pointer, not the file itself",
            "run 'git lfs pull', or check out with 'lfs: true'") {}

void check_whole_size(std::uintmax_t size, const Path& path) {
  if (size > k_largest_whole_file) {
    throw Error(path.string(), "it holds more than 512 MiB",
                "check that this is the file that you meant; if so, split the run");
  }
}

Path real_path(const Path& path) {
  const Path whole = std::filesystem::current_path() / path;
  std::error_code failed;
  const Path real = std::filesystem::weakly_canonical(whole, failed);
  return ((failed ? whole.lexically_normal() : real) / "").parent_path();
}

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    ::close(number_);
  }
}

Descriptor open_file(const Path& path, int flags) {
  const bool reads = (flags & O_ACCMODE) == O_RDONLY;
  Descriptor file(::open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (file.get() < 0) {
    throw file_error(path, reads ? "read" : "write", errno);
  }
  if (reads && is_lfs_pointer(file)) {
    throw LfsPointer(path);
  }
  return file;
}

std::size_t read_some(const Descriptor& file, char* buffer, std::size_t size, const Path& path) {
  std::size_t filled = 0;
  while (filled < size) {
    const ssize_t count = ::read(file.get(), buffer + filled, size - filled);
    if (count == 0) {
      break;
    }
    if (count < 0 && errno != EINTR) {
      throw file_error(path, "read", errno);
    }
    filled += std::max<ssize_t>(count, 0);
  }
  return filled;
}

void write_all(const Descriptor& file, std::string_view bytes, const Path& path) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) {
      throw file_error(path, "write", errno);
    }
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

std::string read_rest(const Descriptor& file, const Path& path) {
  constexpr std::size_t step = std::size_t{64} * 1024;
  std::string contents;
  for (std::size_t count = step; count == step;) {
    const std::size_t size = contents.size();
    contents.resize(size + step);
    count = read_some(file, contents.data() + size, step, path);
    contents.resize(size + count);
    check_whole_size(contents.size(), path);
  }
  return contents;
}

std::string read_file(const Path& path) {
  const Descriptor file = open_file(path, O_RDONLY);
  if (std::filesystem::is_regular_file(path)) {
    check_whole_size(std::filesystem::file_size(path), path);
  }
  return read_rest(file, path);
}

std::string read_tail(const Path& path, std::size_t lines) {
  constexpr off_t limit = off_t{8} * 1024;
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) {
    return {};
  }
  ::lseek(file.get(), std::max<off_t>(::lseek(file.get(), 0, SEEK_END) - limit, 0), SEEK_SET);
  std::string text = read_rest(file, path);
  text.erase(text.find_last_not_of("\r\n") + 1);
  const std::vector<std::string_view> all = split(text, '\n');
  return all.size() <= lines ? text : text.substr(all[all.size() - lines].data() - text.data());
}

std::optional<std::string> text_after(const Path& file, std::string_view key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t at = line.find(key); at != std::string::npos) {
      return line.substr(at + key.size());
    }
  }
  return std::nullopt;
}

void make_writable_folder(const Path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw file_error(folder, "create the folder", error.value());
  }
  if (::access(folder.c_str(), W_OK | X_OK) != 0) {
    throw file_error(folder, "write to the folder", errno);
  }
}

void remove_earlier_output(const Path& file, std::string_view kind) {
  std::error_code error;
  std::filesystem::remove(file, error);
  if (error && error != std::errc::not_a_directory) {
    throw Error(file.string(),
                fmt::format("cannot remove this earlier {}: {}", kind, error.message()),
                "remove it yourself, or choose another folder with --out");
  }
}

TemporaryFolder::TemporaryFolder() {
  const char* chosen = std::getenv("TMPDIR");
  const Path parent =
      std::filesystem::absolute(chosen != nullptr && *chosen != 0 ? chosen : "/tmp");
  std::string name = (parent / "perfgate-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) {
    throw Error(parent.string(), "cannot create a temporary folder: " + system_message(errno),
                "set TMPDIR to a writable folder");
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string safe_file_name(std::string_view name) {
  std::string result;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = (byte < 0x80 && std::isalnum(byte) != 0) || (c == '.' && !result.empty()) ||
                       std::string_view("_=+,-").find(c) != std::string_view::npos;
    result += plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return result.empty() ? "%" : result;
}

}  // namespace perfgate
