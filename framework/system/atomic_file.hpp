#pragma once

#include <string_view>

#include "framework/system/files.hpp"

namespace perfgate {

/// Writes a file that readers see either whole or not at all, even if we are killed. Until then
/// its contents are a draft in a hidden folder beside it, which git never offers to commit.
class AtomicFile {
 public:
  /// Creates missing folders, and fails now if `path` could not be written later.
  explicit AtomicFile(Path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  /// Leaves `path` as it was unless `commit` was called.
  ~AtomicFile();

  void write(std::string_view bytes);
  /// Where the contents are until `commit`, for libraries that write by name.
  const Path& draft() const { return draft_; }
  void commit();

 private:
  Path path_;
  Path draft_;
  Descriptor file_;
};

/// Replaces `path` with `contents` through an AtomicFile.
void write_file(const Path& path, std::string_view contents);

/// Throws an Error now if an AtomicFile could not be made at `path` after some long work.
void check_writable(const Path& path);

/// Removes the drafts of `file` that killed writers left. Nobody else may be writing it.
void remove_stale_drafts(const Path& file);

}  // namespace perfgate
