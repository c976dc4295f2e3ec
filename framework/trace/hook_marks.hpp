#pragma once

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "framework/model/trace.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate {

/// The hook's marks of one sort. It sets one inside a range whenever the thread has turned to
/// another loader or optimizer, so that the ranges themselves can keep plain names.
class HookMarks {
 public:
  HookMarks(const Trace& trace, std::string_view prefix) {
    for (const Span& mark : spans_of(trace, SpanKind::mark)) {
      if (trace.names[mark.domain] == wire::k_own_domain &&
          trace.names[mark.name].starts_with(prefix)) {
        by_thread_[{mark.process, mark.thread}].push_back(&mark);
      }
    }
  }

  /// The name of the mark that says what `range` was for, or zero.
  NameId subject_of(const Span& range) const {
    const auto marks = by_thread_.find({range.process, range.thread});
    if (marks == by_thread_.end()) {
      return 0;
    }
    const auto after = std::ranges::upper_bound(marks->second, range.time.end, {},
                                                [](const Span* mark) { return mark->time.start; });
    return after == marks->second.begin() ? 0 : (*std::prev(after))->name;
  }

 private:
  std::map<std::pair<ProcessId, ThreadId>, std::vector<const Span*>> by_thread_;
};

}  // namespace perfgate
