#pragma once

#include <sys/types.h>

#include <optional>
#include <set>

namespace perfgate {

/// While it lives, all processes in a supervisor's session but the supervisor are stopped. If that
/// is killed meanwhile, their groups are orphaned, and the system hangs them up and continues them.
class StoppedTree {
 public:
  /// That of `member`; nothing if it has left its supervisor's session.
  static std::optional<StoppedTree> around(pid_t member);

  StoppedTree(StoppedTree&& other) noexcept;
  StoppedTree& operator=(StoppedTree&& other) noexcept;
  ~StoppedTree();

 private:
  StoppedTree() = default;

  std::set<pid_t> groups_;
};

}  // namespace perfgate
