#pragma once

#include <optional>
#include <string>

#include "framework/model/check.hpp"

namespace perfgate {

/// What one limit or objection says of a check, whose verdict is the worst of its rulings. All but
/// the last field are those of a Check.
struct Ruling {
  Verdict verdict = Verdict::passed;
  std::string note;
  bool wants_runs = false;
  std::optional<Undecided> undecided;
  std::optional<int> deciding_runs;
  std::optional<Allowance> deciding_limit;
  /// Whether the check is only to report.
  bool waived = false;
};

/// The first if they are equally bad. Unless it is a failure, it wants runs if either does.
inline Ruling worse(const Ruling& a, const Ruling& b) {
  const auto badness = [](const Ruling& ruling) {
    return std::pair(ruling.verdict, ruling.undecided.has_value());
  };
  Ruling worst = badness(b) > badness(a) ? b : a;
  if (worst.verdict <= Verdict::no_baseline) {
    worst.wants_runs = a.wants_runs || b.wants_runs;
  }
  return worst;
}

/// Two phrases of a note as one. Either may be empty.
inline std::string joined(const std::string& first, const std::string& second) {
  return first + (first.empty() || second.empty() ? "" : "; ") + second;
}

}  // namespace perfgate
