#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "framework/trace/timeline.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// "step 12" is "step #". Digits within a word, as in "h2d" and "fp16", are no number.
std::string without_numbers(std::string_view name);

/// Where each process was in its own terms: the innermost range open on a thread that launches GPU
/// work, or in a trace with none, on any thread.
class Phases {
 public:
  /// An index for `name`; 0 is outside all ranges.
  using Id = std::size_t;

  /// Ranges whose names differ only in numbers are one phase. Only the dozen that last longest in
  /// `view` count, which keeps baselines small.
  explicit Phases(const TraceView& view);

  const Timeline<Id>& of(ProcessId process) const;
  const std::string& name(Id id) const { return names_.at(id); }
  /// Every id is less than this.
  std::size_t size() const { return names_.size(); }

  /// The processes that have any phase.
  const std::map<ProcessId, Timeline<Id>>& timelines() const { return timelines_; }

 private:
  std::map<NameId, Id> choose_names(const TraceView& view, const std::vector<const Span*>& ranges);

  std::vector<std::string> names_{""};
  std::map<ProcessId, Timeline<Id>> timelines_;
  Timeline<Id> none_{{}, 0};
};

}  // namespace perfgate
