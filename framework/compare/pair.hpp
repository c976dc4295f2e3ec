#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "framework/model/measurement.hpp"

namespace perfgate {

/// One subject in two measurements. It is null on a side that lacks it.
struct Pair {
  const Record* baseline = nullptr;
  const Record* current = nullptr;

  bool on_both_sides() const { return baseline != nullptr && current != nullptr; }
  /// The latest, since a kernel's name may have changed.
  const Subject& subject() const { return (current != nullptr ? current : baseline)->subject; }
  const std::string& name() const { return subject().name; }
};

/// `&Pair::baseline` or `&Pair::current`.
using PairSide = const Record* Pair::*;

/// Adds `share` of each run's `quantity` to that run's entry in `sums`. `record` may be null.
inline void add_to(std::vector<double>& sums, const Record* record, std::string_view quantity,
                   double share = 1) {
  if (record != nullptr) {
    std::ranges::transform(
        sums, record->samples(quantity), sums.begin(),
        [&](double sum, double value) { return sum + std::round(share * value); });
  }
}

}  // namespace perfgate
