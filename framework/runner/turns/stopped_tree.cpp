#include "framework/runner/turns/stopped_tree.hpp"

#include <unistd.h>

#include <csignal>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/runner/supervisor/process_state.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

std::optional<StoppedTree> StoppedTree::around(pid_t member) {
  const pid_t session = member > 0 ? ::getsid(member) : -1;
  if (session <= 0 || supervisor::state_of(session).parent != ::getpid()) {
    return std::nullopt;
  }
  StoppedTree tree;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end;
       entry.increment(error)) {
    const pid_t process = parse_digits<pid_t>(entry->path().filename().native()).value_or(0);
    const pid_t group = process > 0 && ::getsid(process) == session ? ::getpgid(process) : -1;
    // A signal to a group also reaches a child that is being forked.
    if (group > 0 && group != session && tree.groups_.insert(group).second) {
      ::killpg(group, SIGSTOP);
    }
  }
  return tree;
}

StoppedTree::StoppedTree(StoppedTree&& other) noexcept
    : groups_(std::exchange(other.groups_, {})) {}

StoppedTree& StoppedTree::operator=(StoppedTree&& other) noexcept {
  groups_.swap(other.groups_);
  return *this;
}

StoppedTree::~StoppedTree() {
  for (const pid_t group : groups_) {
    ::killpg(group, SIGCONT);
  }
}

}  // namespace perfgate
