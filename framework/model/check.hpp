#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/base/names.hpp"
#include "framework/base/units.hpp"
#include "framework/model/budget.hpp"
#include "framework/model/sample.hpp"

namespace perfgate {

/// From best to worst, so that the worse of two verdicts is the greater.
enum class Verdict { passed, improved, inconclusive, no_baseline, over_budget, regressed, invalid };
inline constexpr EnumNames<Verdict, 7> k_verdict_names{
    {"passed", "improved", "inconclusive", "no_baseline", "over_budget", "regressed", "invalid"}};

/// Why an inconclusive check is no pass.
enum class Undecided { beyond_limit, implausible_gain, unmeasured };
inline constexpr EnumNames<Undecided, 3> k_undecided_names{
    {"beyond_limit", "implausible_gain", "unmeasured"}};

/// The ends of a confidence interval.
struct Bounds {
  double low = 0;
  double high = 0;

  bool operator==(const Bounds&) const = default;
};

/// How far a metric moved from its baseline.
struct Change {
  /// A fraction of the baseline if `relative`, else a difference in the metric's unit.
  double estimate = 0;
  bool relative = true;
  /// The 95% interval. It has no width if every run gave the same value, and is absent if there
  /// are too few runs to tell.
  std::optional<Bounds> interval;

  bool operator==(const Change&) const = default;
};

/// One budget, judged.
struct Check {
  Budget budget;
  Unit unit = Unit::number;
  Verdict verdict = Verdict::invalid;
  /// The typical value of each side; absent where it was not measured.
  std::optional<double> baseline;
  std::optional<double> current;
  /// Present if both sides are.
  std::optional<Change> change;
  std::vector<double> baseline_samples;
  std::vector<double> current_samples;
  /// What the figures do not say: why it is invalid or undecided, and what would help.
  std::string note;
  /// The runs that the samples are from.
  RunKind kind = RunKind::traced;
  /// Whether more of those could well change the verdict.
  bool wants_runs = false;
  /// Set if it is inconclusive and must not pass.
  std::optional<Undecided> undecided;
  /// What would decide a limit on a change: this many runs a side, or this allowance.
  std::optional<int> deciding_runs;
  std::optional<Allowance> deciding_limit;

  bool operator==(const Check&) const = default;
};

}  // namespace perfgate
