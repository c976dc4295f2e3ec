#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "framework/model/trace.hpp"
#include "reporters/export/chrome/writer.hpp"

namespace perfgate::chrome_export {

/// Gives each event a track, and names each track as it first uses it.
///
/// Perfetto drops a slice that overlaps another on its track without nesting in it, so a thread or
/// stream spills into as many tracks as it needs. Its events must come in the order of their
/// starts, and a span that encloses another before it.
class Tracks {
 public:
  Tracks(const Trace& trace, Writer& writer);

  Track place(const Span& event);
  /// An operation never nests in another, which would read as a part of it.
  Track place(const Operation& operation);
  /// The first track of the event's thread, where an instant always fits.
  Track of_thread(const Span& event);
  /// Where a device's counters go.
  Track of_device(DeviceId device);

 private:
  struct Lane {
    Track track;
    /// The ends of the slices that are open, outermost first.
    std::vector<Nanos> ends;
  };

  static const Lane* fit(std::vector<Lane>& lanes, Interval time, bool may_nest);
  Track add_lane(std::vector<Lane>& lanes, Track wanted, const std::string& name, Interval time);

  const Trace* trace_;
  Writer* writer_;
  std::set<ProcessId> hosts_;
  std::map<DeviceId, std::uint32_t> device_pids_;
  std::set<Track> taken_;
  /// Above the ids that systems give out, and within the 31 bits that all viewers take.
  std::uint32_t spare_id_ = 1'000'000'000;
  std::map<std::tuple<ProcessId, ThreadId>, std::vector<Lane>> threads_;
  std::map<std::tuple<DeviceId, ProcessId, std::uint32_t>, std::vector<Lane>> streams_;
};

}  // namespace perfgate::chrome_export
