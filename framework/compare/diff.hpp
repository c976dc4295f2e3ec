#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "framework/compare/drift.hpp"
#include "framework/compare/pair.hpp"

namespace perfgate {

/// Two measurements with their subjects paired. Checks, findings and reports all read this.
///
/// Where runs differ in their number of steps, its sides are copies whose sums are all for the
/// steps of a typical current run.
class Diff {
  std::shared_ptr<const Measurement> scaled_before_;
  std::shared_ptr<const Measurement> scaled_after_;

 public:
  enum class Taken { apart, in_turns };

  /// `before` may be null. Both must outlive this, and gain no subjects.
  Diff(const Measurement* before, const Measurement& after, Taken taken = Taken::apart);

  /// Every subject of that kind on either side, once.
  std::span<const Pair> pairs(const std::string& kind) const;
  std::span<const Pair> kernels() const { return pairs(subjects::k_kernel); }

  /// The baseline's own number of steps, if it was scaled from another.
  std::optional<int> scaled_from_steps() const;
  bool is_paired() const { return separation == Separation::paired; }

  /// Each run's `quantity` summed over a range of pairs: the baseline's runs, then the current
  /// ones.
  std::array<std::vector<double>, 2> totals(auto&& pairs, std::string_view quantity) const {
    std::vector<double> before(baseline != nullptr ? baseline->runs : 0);
    std::vector<double> after(current.runs);
    for (const Pair& pair : pairs) {
      add_to(before, pair.baseline, quantity);
      add_to(after, pair.current, quantity);
    }
    return {std::move(before), std::move(after)};
  }

  /// What was given as the baseline, even if it covers another window.
  const Measurement* const offered;
  /// Null if there is none that compares.
  const Measurement* const baseline;
  const Measurement& current;
  const Separation separation;
  /// Whether a step is the same thing on both sides, if there are two.
  const bool has_like_steps;
  /// Whether both sides are the same runs, as while they are taken for a baseline.
  const bool is_with_itself;

 private:
  std::map<std::string, std::vector<Pair>> pairs_;
};

}  // namespace perfgate
