#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "framework/base/units.hpp"

namespace perfgate {

/// Whether `time` is within 146 years of zero, which leaves room to add or subtract two such.
constexpr bool is_possible(Nanos time) {
  constexpr Nanos limit(std::int64_t{1} << 62U);
  return -limit < time && time < limit;
}

/// The time from `start` up to, but not including, `end`.
struct Interval {
  Nanos start{};
  Nanos end{};

  Nanos duration() const { return end - start; }
  bool operator==(const Interval&) const = default;
};

/// A set of instants, kept as sorted intervals that neither overlap nor touch.
class IntervalSet {
 public:
  IntervalSet() = default;
  /// The union of `intervals`, which may be in any order.
  explicit IntervalSet(std::vector<Interval> intervals);

  const std::vector<Interval>& parts() const { return parts_; }
  bool empty() const { return parts_.empty(); }
  /// The time covered, with overlaps counted once.
  Nanos length() const;
  /// From the first start to the last end; nothing for an empty set.
  std::optional<Interval> hull() const;
  /// The index of the part that holds `time`.
  std::optional<std::size_t> find(Nanos time) const;

  IntervalSet intersection(const IntervalSet& other) const;
  /// Its intersection with `time`, which costs no more than the parts that are in it.
  IntervalSet within(const Interval& time) const;

 private:
  std::vector<Interval> parts_;
};

}  // namespace perfgate
