#include "reporters/export/chrome/tracks.hpp"

#include <algorithm>

namespace perfgate::chrome_export {

Tracks::Tracks(const Trace& trace, Writer& writer) : trace_(&trace), writer_(&writer) {
  const auto add_host = [&](const auto& event) { hosts_.insert(event.process); };
  for_each_span(trace, add_host);
  std::ranges::for_each(trace.memory, add_host);
  for (const ProcessId host : hosts_) {
    writer.describe({host}, "process_name", "name", json_string(fmt::format("Process {}", host)));
    writer.describe({host}, "process_labels", "labels", json_string("CPU"));
  }
}

Track Tracks::place(const Span& event) {
  std::vector<Lane>& lanes = threads_[{event.process, event.thread}];
  if (const Lane* lane = fit(lanes, event.time, true)) {
    return lane->track;
  }
  return add_lane(lanes, {event.process, event.thread}, fmt::format("thread {}", event.thread),
                  event.time);
}

Track Tracks::place(const Operation& operation) {
  std::vector<Lane>& lanes = streams_[{operation.device, operation.process, operation.stream}];
  // Traces in whole microseconds have many operations of no length, which need no track to
  // themselves.
  if (const Lane* lane = fit(lanes, operation.time, operation.time.duration() == Nanos(0))) {
    return lane->track;
  }
  const std::string owner =
      hosts_.size() > 1 ? fmt::format(" of process {}", operation.process) : "";
  return add_lane(lanes, {of_device(operation.device).pid, operation.stream},
                  fmt::format("stream {}{}", operation.stream, owner), operation.time);
}

Track Tracks::of_thread(const Span& event) {
  const std::vector<Lane>& lanes = threads_[{event.process, event.thread}];
  return lanes.empty() ? place(event) : lanes.front().track;
}

Track Tracks::of_device(DeviceId device) {
  const auto [entry, is_new] = device_pids_.try_emplace(device, device);
  std::uint32_t& pid = entry->second;
  if (is_new) {
    // Kineto uses the device's number, which in a container can also be a process's.
    while (hosts_.contains(pid)) {
      pid = spare_id_++;
    }
    const std::string label = fmt::format("GPU {}", device);
    const auto known = std::ranges::find(trace_->devices, device, &Device::id);
    const bool named = known != trace_->devices.end() && !known->name.empty();
    writer_->describe({pid}, "process_name", "name",
                      json_string(named ? label + ": " + known->name : label));
    writer_->describe({pid}, "process_labels", "labels", json_string(label));
  }
  return {pid};
}

const Tracks::Lane* Tracks::fit(std::vector<Lane>& lanes, Interval time, bool may_nest) {
  for (Lane& lane : lanes) {
    while (!lane.ends.empty() && lane.ends.back() <= time.start) {
      lane.ends.pop_back();
    }
    if (lane.ends.empty() || (may_nest && time.end <= lane.ends.back())) {
      lane.ends.push_back(time.end);
      return &lane;
    }
  }
  return nullptr;
}

Track Tracks::add_lane(std::vector<Lane>& lanes, Track wanted, const std::string& name,
                       Interval time) {
  Track track = wanted;
  // Viewers take thread 0 for the process itself.
  while (track.tid == 0 || !taken_.insert(track).second) {
    track.tid = spare_id_++;
  }
  const std::string title =
      lanes.empty() ? name : fmt::format("{} (overlap {})", name, lanes.size());
  writer_->describe(track, "thread_name", "name", json_string(title));
  writer_->describe(track, "thread_sort_index", "sort_index", std::to_string(wanted.tid));
  lanes.push_back({track, {time.end}});
  return track;
}

}  // namespace perfgate::chrome_export
