#include "framework/system/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <string>
#include <utility>

namespace perfgate {
namespace {

/// Git tracks nothing below a folder of this name. A .gitignore would itself have to be written
/// first, and a kill could leave it empty.
constexpr const char* k_draft_inside = ".git/draft";

std::string draft_prefix(const Path& file) {
  // The rest of a name's 255 bytes is for the suffix.
  return fmt::format(".{}.perfgate-", file.filename().string().substr(0, 220));
}

Path draft_for(const Path& file) {
  const std::string name =
      fmt::format("{}{}-{:08x}", draft_prefix(file), ::getpid(), std::random_device{}());
  return file.parent_path() / name / k_draft_inside;
}

void remove_draft(const Path& draft) {
  ::unlink(draft.c_str());
  ::rmdir(draft.parent_path().c_str());
  ::rmdir(draft.parent_path().parent_path().c_str());
}

}  // namespace

AtomicFile::AtomicFile(Path path) : path_(std::move(path)) {
  // Renaming over a device or a link would replace it instead of writing to it.
  std::error_code ignored;
  if (std::filesystem::exists(path_, ignored)) {
    if (!std::filesystem::is_regular_file(path_, ignored)) {
      throw Error(path_.string(), "is not a regular file", "name a file to write");
    }
    if (std::filesystem::is_symlink(path_, ignored)) {
      path_ = std::filesystem::canonical(path_);
    }
  }
  const Path folder = path_.has_parent_path() ? path_.parent_path() : ".";
  make_writable_folder(folder);
  draft_ = draft_for(path_);
  std::error_code error;
  std::filesystem::create_directories(draft_.parent_path(), error);
  if (!error) {
    file_ = Descriptor(::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  }
  if (file_.get() < 0) {
    const int error_number = error ? error.value() : errno;
    remove_draft(draft_);
    throw file_error(path_, "write", error_number);
  }
}

AtomicFile::~AtomicFile() {
  if (!draft_.empty()) {
    // NFS keeps a removed file, and so its folder, for as long as it is open.
    file_ = Descriptor();
    remove_draft(draft_);
  }
}

void AtomicFile::write(std::string_view bytes) {
  write_all(file_, bytes, path_);
}

void AtomicFile::commit() {
  if (::fsync(file_.get()) != 0 || ::rename(draft_.c_str(), path_.c_str()) != 0) {
    throw file_error(path_, "write", errno);
  }
  remove_draft(std::exchange(draft_, {}));
}

void write_file(const Path& path, std::string_view contents) {
  AtomicFile file(path);
  file.write(contents);
  file.commit();
}

void check_writable(const Path& path) {
  const AtomicFile trial(path);
}

void remove_stale_drafts(const Path& file) {
  const std::string prefix = draft_prefix(file);
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(file.parent_path(), absent)) {
    if (entry.path().filename().string().starts_with(prefix) && !entry.is_symlink(absent)) {
      remove_draft(entry.path() / k_draft_inside);
    }
  }
}

}  // namespace perfgate
