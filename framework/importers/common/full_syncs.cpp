#include "framework/importers/common/full_syncs.hpp"

#include <algorithm>
#include <chrono>

namespace perfgate {

FullSyncs::FullSyncs(const Trace& trace) {
  for_each_operation(trace, [&](const Operation& work) {
    streams_[work.process].insert({work.device, work.stream});
  });
  for (const Span& call : trace.calls) {
    if (call.kind == SpanKind::sync && is_full(call, trace.names[call.name])) {
      syncs_[call.process].push_back(call.time);
    }
  }
}

std::optional<Interval> FullSyncs::after(const Span& launch) const {
  const auto own = syncs_.find(launch.process);
  if (own == syncs_.end()) {
    return std::nullopt;
  }
  const auto sync = std::ranges::lower_bound(own->second, launch.time.end, {}, &Interval::start);
  return sync == own->second.end() ? std::nullopt : std::optional(*sync);
}

bool FullSyncs::has_one_stream(ProcessId process) const {
  return streams_.contains(process) && streams_.at(process).size() == 1;
}

bool FullSyncs::is_full(const Span& sync, std::string_view name) const {
  if (!streams_.contains(sync.process)) {
    return false;
  }
  // A program can also sync a stream that it never uses, or device 0 while it works on another.
  // That returns at once.
  const bool blocked = sync.time.duration() >= std::chrono::milliseconds(1);
  if (name.ends_with("StreamSynchronize")) {
    return blocked && has_one_stream(sync.process);
  }
  const auto& streams = streams_.at(sync.process);
  const DeviceId device = streams.begin()->first;
  return (name.ends_with("DeviceSynchronize") || name == "cuCtxSynchronize") &&
         device == streams.rbegin()->first && (blocked || device == 0);
}

}  // namespace perfgate
