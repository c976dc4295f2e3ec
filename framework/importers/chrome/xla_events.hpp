#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "framework/model/trace.hpp"
#include "framework/system/files.hpp"

namespace perfgate::chrome {

/// A complete event. XLA gives it no category, so its track and arguments must tell what it is.
struct XlaEvent {
  Interval time;
  std::uint32_t pid = 0;
  std::uint32_t tid = 0;
  /// These are ids in `XlaEvents::texts`, and zero where the event has none.
  NameId name = 0;
  /// Of a kernel, a copy or a memset: "regs:16 grid:256,1,1" or "kind_src:pinned size:4096".
  NameId details = 0;
  std::uint32_t correlation = 0;
  std::uint32_t graph = 0;
  std::uint32_t graph_node = 0;
  bool is_kernel = false;
  bool is_whole_graph = false;
  bool is_step = false;
  /// Whether XLA's own code marked it, as far as the file says.
  bool is_internal = false;
};

struct XlaEvents {
  Names texts;
  /// Without the calls of Python functions.
  std::vector<XlaEvent> events;
  /// With those.
  std::size_t count = 0;
  /// The names of processes, such as "/device:GPU:0", and of their threads.
  std::map<std::uint32_t, std::string> planes;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::string> tracks;
};

/// Streams the file. Faults are Errors with a line.
XlaEvents read_xla_events(const Path& path);

}  // namespace perfgate::chrome
