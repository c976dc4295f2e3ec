#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "framework/formats/spool/spool.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// A supervisor adopts orphans, so all of a workload's processes descend from it, and from us.
bool descends_from(pid_t ancestor, ProcessId process);

/// A loss if the driver's list of the workload's processes that had a context is longer than the
/// probe's. It shows those that /proc hides from us, as another user's are.
std::optional<Problem> unrecorded_among(const std::set<ProcessId>& listed,
                                        const ContextOwners& owners);

/// Looks for processes of a workload that use a GPU without the probe. They leave no record, so the
/// work of the others would pass for all.
class ProcessWatch {
 public:
  explicit ProcessWatch(const Path& spool);

  /// A process that has its context only between two looks is missed.
  void look(pid_t supervisor);

  std::optional<Problem> loss(const ContextOwners& owners) const;

 private:
  enum class Standing { stranger, undecided, traced, escaped };
  struct Process {
    Standing standing{};
    std::string name;
  };

  Standing standing_of(ProcessId process) const;

  std::string presence_;
  std::map<ProcessId, Process> processes_;
};

}  // namespace perfgate
