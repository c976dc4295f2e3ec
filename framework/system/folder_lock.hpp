#pragma once

#include "framework/system/files.hpp"

namespace perfgate {

/// A lock on a folder among the processes of one machine. It leaves no file, and ends with this
/// object or its process, however that dies.
class FolderLock {
 public:
  enum class Use { read, write };

  /// Holds nothing yet. Any number may read, or one may write.
  FolderLock(const Path& folder, Use use);

  /// Takes the lock unless another holds it. Also true where there is nothing to wait for: the
  /// folder is missing, or its file system has no locks.
  bool try_take();

  /// The same, but waits.
  void take();

  bool held() const { return held_; }

 private:
  Descriptor folder_;
  int operation_;
  bool held_ = false;
};

}  // namespace perfgate
