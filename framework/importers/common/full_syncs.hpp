#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "framework/model/trace.hpp"

namespace perfgate {

/// The syncs that are known to have waited for all that their process had launched. No profiler's
/// record of a call names its device or stream, so that is known only of a process that used one.
class FullSyncs {
 public:
  /// `trace` must be finished.
  explicit FullSyncs(const Trace& trace);

  /// The first to start once `launch` had returned.
  std::optional<Interval> after(const Span& launch) const;

  /// Whether all recorded work of `process` ran in one stream.
  bool has_one_stream(ProcessId process) const;

 private:
  bool is_full(const Span& sync, std::string_view name) const;

  std::map<ProcessId, std::set<std::pair<DeviceId, std::uint32_t>>> streams_;
  std::map<ProcessId, std::vector<Interval>> syncs_;
};

}  // namespace perfgate
