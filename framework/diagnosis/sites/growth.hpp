#pragma once

#include <string>
#include <vector>

#include "framework/diagnosis/ranking.hpp"
#include "framework/origins/origin_diff.hpp"

namespace perfgate::diagnosis {

/// What a Ranking weighs, as nanoseconds: measured for times, and a usual cost for counts.
class Yardstick {
 public:
  Yardstick(const Ranking& ranking, const OriginDiff& diff);

  double of(const Costs& spent) const;
  double added(const CostPair& pair) const { return of(pair.after) - of(pair.before); }

  /// The cost that counts the calls in question; null for a ranking by time.
  const char* counted() const { return counted_; }
  bool is_sampled() const { return is_sampled_; }
  /// Whether it weighs only the samples in ranges of some kind.
  bool is_of_pauses() const { return is_of_pauses_; }

 private:
  Costs weights_;
  const char* counted_ = nullptr;
  bool is_sampled_ = false;
  bool is_of_pauses_ = false;
};

/// A part of what one line added.
struct Growth {
  const LinePair* line = nullptr;
  const PathPair* path = nullptr;
  /// By the yardstick, and of the calls that it counts.
  double amount = 0;
  double calls = 0;
};

/// What the lines added that stand out from noise and from a slower machine, by the ways to them.
std::vector<Growth> find_growth(const Ranking& ranking, const OriginDiff& diff);

/// The host time of the lines that a change brought in, and that took over no other line's work.
double time_of_new_lines(const OriginDiff& diff);

}  // namespace perfgate::diagnosis
