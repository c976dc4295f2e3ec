#include "framework/trace/phases.hpp"

#include <algorithm>
#include <cctype>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_most_phases = 12;
constexpr std::size_t k_longest_phase_name = 80;

std::vector<const Span*> phase_ranges(const TraceView& view) {
  const auto& launchers = view.trace->work.launchers;
  std::vector<const Span*> ranges;
  for (const Span& range : view.trace->spans) {
    // Ranges of the other kinds are causes of their own, or hold everything.
    if (range.kind != SpanKind::range && range.kind != SpanKind::optimizer_step) {
      continue;
    }
    const auto threads = launchers.find(range.process);
    const bool on_launcher =
        launchers.empty() || (threads != launchers.end() && threads->second.contains(range.thread));
    if (on_launcher && view.owns(range.process, range.time.start)) {
      ranges.push_back(&range);
    }
  }
  return ranges;
}

}  // namespace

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

Phases::Phases(const TraceView& view) {
  const std::vector<const Span*> ranges = phase_ranges(view);
  const std::map<NameId, Id> ids = choose_names(view, ranges);
  std::map<ProcessId, std::vector<Timeline<Id>::Entry>> entries;
  for (const Span* range : ranges) {
    if (const auto id = ids.find(range->name); id != ids.end()) {
      entries[range->process].push_back({range->time, range->time.start.count(), id->second});
    }
  }
  for (auto& [process, own] : entries) {
    timelines_.try_emplace(process, std::move(own), 0);
  }
}

const Timeline<Phases::Id>& Phases::of(ProcessId process) const {
  const auto found = timelines_.find(process);
  return found == timelines_.end() ? none_ : found->second;
}

std::map<NameId, Phases::Id> Phases::choose_names(const TraceView& view,
                                                  const std::vector<const Span*>& ranges) {
  std::map<NameId, Nanos> by_id;
  for (const Span* range : ranges) {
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
