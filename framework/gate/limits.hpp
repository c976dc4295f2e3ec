#pragma once

#include <span>

#include "framework/compare/comparison.hpp"
#include "framework/gate/policy.hpp"
#include "framework/gate/recurring_outliers.hpp"
#include "framework/gate/ruling.hpp"

namespace perfgate {

/// Judges `max` or `min`.
Ruling rule_on_value(std::span<const double> samples, double limit, Side side, Noise noise,
                     const Policy& policy);

/// `max_increase` or `max_decrease`.
struct ChangeLimit {
  Allowance allowance;
  Side side = Side::ceiling;
  Unit unit = Unit::number;
  Drift drift;
  Policy policy;

  /// Whether the change has both size and evidence: it is beyond the allowance with ordinary
  /// confidence, and beyond zero, drift allowed for, with the confidence that the whole gate needs.
  bool is_broken_by(const Comparison& comparison) const;

  /// Whether the change is within the allowance with ordinary confidence.
  bool is_kept_by(const Comparison& comparison) const;

  /// `runs` is how many the current side has.
  Ruling rule_on(const Comparison& comparison, int runs) const;
};

}  // namespace perfgate
