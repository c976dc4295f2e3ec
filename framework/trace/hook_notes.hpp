#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/trace.hpp"

namespace perfgate {

/// One of our own marks.
struct HookNote {
  const Span* mark = nullptr;
  /// What follows its topic.
  std::string_view text;
};

/// The processes whose time is the program's: those that launch GPU work, or in a trace with none,
/// all that have spans but the workers of data loaders.
std::set<ProcessId> working_processes(const Trace& trace);

/// The marks of `processes` that start with `topic`, in order. They point into `trace`.
std::vector<HookNote> notes_on(const Trace& trace, const std::set<ProcessId>& processes,
                               std::string_view topic);

/// What the hook says of a compilation or the like. Any part may be empty.
struct Incident {
  /// A function or kernel; for a graph break, its reason.
  std::string what;
  /// "train.py:56 in step".
  std::string site;
  /// A clause: "n went from 8 to 9".
  std::string why;
};

/// Reads "what=forward site=train.py:56 in step why=...".
Incident parse_incident(std::string_view text);

}  // namespace perfgate
