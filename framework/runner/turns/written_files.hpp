#pragma once

#include <sys/types.h>

#include <map>
#include <utility>

#include "framework/system/files.hpp"

namespace perfgate {

using FileId = std::pair<dev_t, ino_t>;

/// The regular files that `process` has open to write, other than at their ends. Two processes that
/// share such a file garble it.
std::map<FileId, Path> files_being_written(pid_t process);

}  // namespace perfgate
