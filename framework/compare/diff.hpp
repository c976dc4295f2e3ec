#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "framework/compare/drift.hpp"
#include "framework/compare/pair.hpp"

namespace perfgate {

/// Two measurements with their subjects paired. Checks, findings and reports all read this.
class Diff {
 public:
  enum class Taken { apart, in_turns };

  /// `before` may be null. Both must outlive this, and gain no subjects.
  Diff(const Measurement* before, const Measurement& after, Taken taken = Taken::apart);

  /// Every subject of that kind on either side, once.
  std::span<const Pair> pairs(const std::string& kind) const;
  std::span<const Pair> kernels() const { return pairs(subjects::k_kernel); }

  bool is_paired() const { return separation == Separation::paired; }

  /// What was given as the baseline, even if it covers another window.
  const Measurement* const offered;
  /// Null if there is none that compares.
  const Measurement* const baseline;
  const Measurement& current;
  const Separation separation;

 private:
  std::map<std::string, std::vector<Pair>> pairs_;
};

}  // namespace perfgate
