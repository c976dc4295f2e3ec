#pragma once

#include <map>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "framework/model/trace.hpp"
#include "probes/wire/records.hpp"

namespace perfgate {

/// Pairs one process's NVTX calls into ranges and marks, which it adds to a trace.
class RangePairer {
 public:
  RangePairer(Trace& trace, ProcessId process) : trace_(&trace), process_(process) {}

  /// Each thread's calls must come in their order. A pop with nothing open is ignored, as in a
  /// forked child that leaves its parent's range.
  void add(const wire::Range& edge, ThreadId thread, std::string_view text);

  /// Ends the ranges that are still open at `end`.
  void close(Nanos end);

 private:
  Trace* trace_;
  ProcessId process_;
  /// Indices of open ranges in the trace.
  std::map<std::pair<ThreadId, NameId>, std::vector<std::size_t>> stacks_;
  std::unordered_map<std::uint32_t, std::size_t> started_;
  /// An end may come from another thread, and so be read before its start.
  std::unordered_map<std::uint32_t, Nanos> ended_;
};

}  // namespace perfgate
