#pragma once

#include <functional>
#include <string_view>

#include "framework/system/folder_lock.hpp"

namespace perfgate {

/// Told once, in words for the user, what is being waited for.
using OnWait = std::function<void(std::string_view)>;

/// Waits until no other perfgate stands in the way of this use of `folder`. Throws Interrupted if
/// the user gives up.
FolderLock wait_for_folder(const Path& folder, FolderLock::Use use, const OnWait& on_wait);

}  // namespace perfgate
