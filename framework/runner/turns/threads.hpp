#pragma once

#include <sys/types.h>

#include <map>
#include <vector>

#include "framework/base/units.hpp"

namespace perfgate {

/// A thread, and the processor that it last ran on.
struct Placed {
  pid_t thread = 0;
  int processor = 0;
};

/// Follows the threads of a paused process from one look to the next.
class ThreadWatch {
 public:
  void look(pid_t process, pid_t stepping);

  /// The stepping one first, and then the other that has been the busiest, if any has been busy.
  const std::vector<Placed>& busiest() const { return busiest_; }

  /// Since the first look: the time on a processor or ready for one.
  Nanos stepping_busy() const { return stepping_busy_; }
  Nanos all_busy() const { return all_busy_; }

 private:
  struct Seen {
    Nanos in_all{};
    Nanos since_first_look{};
  };

  std::map<pid_t, Seen> seen_;
  std::vector<Placed> busiest_;
  Nanos stepping_busy_{};
  Nanos all_busy_{};
};

}  // namespace perfgate
