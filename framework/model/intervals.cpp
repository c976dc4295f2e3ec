#include "framework/model/intervals.hpp"

#include <algorithm>
#include <utility>

#include "framework/model/nearly_sorted.hpp"

namespace perfgate {

IntervalSet::IntervalSet(std::vector<Interval> intervals) : parts_(std::move(intervals)) {
  sort_nearly_sorted(std::span(parts_), &Interval::start);
  std::size_t kept = 0;
  for (const Interval& next : parts_) {
    if (kept > 0 && next.start <= parts_[kept - 1].end) {
      parts_[kept - 1].end = std::max(parts_[kept - 1].end, next.end);
    } else {
      parts_[kept++] = next;
    }
  }
  parts_.resize(kept);
}

Nanos IntervalSet::length() const {
  Nanos total{};
  for (const Interval& part : parts_) {
    total += part.duration();
  }
  return total;
}

std::optional<Interval> IntervalSet::hull() const {
  if (parts_.empty()) {
    return std::nullopt;
  }
  return Interval{parts_.front().start, parts_.back().end};
}

std::optional<std::size_t> IntervalSet::find(Nanos time) const {
  const auto part = std::ranges::upper_bound(parts_, time, {}, &Interval::end);
  if (part == parts_.end() || time < part->start) {
    return std::nullopt;
  }
  return part - parts_.begin();
}

IntervalSet IntervalSet::intersection(const IntervalSet& other) const {
  std::vector<Interval> common;
  auto ours = parts_.begin();
  auto theirs = other.parts_.begin();
  while (ours != parts_.end() && theirs != other.parts_.end()) {
    const Interval overlap{std::max(ours->start, theirs->start), std::min(ours->end, theirs->end)};
    if (overlap.start < overlap.end) {
      common.push_back(overlap);
    }
    ++(ours->end < theirs->end ? ours : theirs);
  }
  return IntervalSet(std::move(common));
}

IntervalSet IntervalSet::within(const Interval& time) const {
  std::vector<Interval> common;
  for (auto part = std::ranges::upper_bound(parts_, time.start, {}, &Interval::end);
       part != parts_.end() && part->start < time.end; ++part) {
    common.push_back({std::max(part->start, time.start), std::min(part->end, time.end)});
  }
  return IntervalSet(std::move(common));
}

}  // namespace perfgate
