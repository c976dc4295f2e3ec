#include "framework/trace/phases.hpp"

#include <algorithm>
#include <cctype>

#include "framework/base/text.hpp"
#include "framework/trace/name_filter.hpp"
#include "framework/trace/pytorch_marks.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_most_phases = 12;
constexpr std::size_t k_longest_phase_name = 80;

/// "step 12" is "step #". Digits within a word, as in "h2d" and "fp16", are no number.
std::string without_numbers(std::string_view name) {
  const auto is_digit = [](char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; };
  std::string plain;
  for (const char c : name) {
    const char last = plain.empty() ? ' ' : plain.back();
    if (!is_digit(c) || std::isalnum(static_cast<unsigned char>(last)) != 0) {
      plain += c;
    } else if (last != '#') {
      plain += '#';
    }
  }
  return ellipsize(valid_utf8(plain), k_longest_phase_name);
}

std::vector<const Range*> phase_ranges(const TraceView& view) {
  // The other markers are causes of their own, or hold everything.
  NameFilter is_phase(view.trace->names, [](std::string_view name) {
    return marker_of(name) == Marker::none || marker_of(name) == Marker::optimizer_step;
  });
  const auto& launchers = view.trace->work.launchers;
  std::vector<const Range*> ranges;
  for (const Range& range : view.trace->ranges) {
    const auto threads = launchers.find(range.process);
    const bool on_launcher =
        launchers.empty() || (threads != launchers.end() && threads->second.contains(range.thread));
    if (on_launcher && view.owns(range.process, range.time.start) && is_phase(range.name)) {
      ranges.push_back(&range);
    }
  }
  return ranges;
}

}  // namespace

Phases::Phases(const TraceView& view) {
  const std::vector<const Range*> ranges = phase_ranges(view);
  const std::map<NameId, Id> ids = choose_names(view, ranges);
  std::map<ProcessId, std::vector<Timeline<Id>::Span>> spans;
  for (const Range* range : ranges) {
    if (const auto id = ids.find(range->name); id != ids.end()) {
      spans[range->process].push_back({range->time, range->time.start.count(), id->second});
    }
  }
  for (auto& [process, own] : spans) {
    timelines_.try_emplace(process, std::move(own), 0);
  }
}

const Timeline<Phases::Id>& Phases::of(ProcessId process) const {
  const auto found = timelines_.find(process);
  return found == timelines_.end() ? none_ : found->second;
}

std::map<NameId, Phases::Id> Phases::choose_names(const TraceView& view,
                                                  const std::vector<const Range*>& ranges) {
  std::map<NameId, Nanos> by_id;
  for (const Range* range : ranges) {
    by_id[range->name] += range->time.duration();
  }
  struct Candidate {
    Nanos length{};
    std::vector<NameId> spellings;
  };
  std::map<std::string, Candidate> by_name;
  for (const auto& [id, length] : by_id) {
    Candidate& candidate = by_name[without_numbers(view.trace->names[id])];
    candidate.length += length;
    candidate.spellings.push_back(id);
  }
  by_name.erase("");
  std::vector<std::pair<std::string, Candidate>> longest(by_name.begin(), by_name.end());
  std::ranges::stable_sort(longest, std::greater<>(),
                           [](const auto& entry) { return entry.second.length; });
  longest.resize(std::min(longest.size(), k_most_phases));

  std::map<NameId, Id> ids;
  for (const auto& [name, candidate] : longest) {
    for (const NameId spelling : candidate.spellings) {
      ids[spelling] = names_.size();
    }
    names_.push_back(name);
  }
  return ids;
}

}  // namespace perfgate
