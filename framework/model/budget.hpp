#pragma once

#include <cmath>
#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "framework/base/units.hpp"

namespace perfgate {

/// A position in a suite file, counted from 1. Line 0 means the file as a whole.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;

  bool operator==(const Place&) const = default;
};

/// "suites/gemm.toml:14:1", or the file alone.
std::string to_string(const Place& place);

/// The part of a workload that a figure describes.
struct Scope {
  /// `figure` is what the program prints.
  enum class Kind { whole, kernel, range, benchmark, figure, module, slowest_rank };

  Kind kind = Kind::whole;
  /// A glob; empty unless its kind `has_glob`.
  std::string pattern;

  bool has_glob() const {
    return kind != Kind::whole && kind != Kind::figure && kind != Kind::slowest_rank;
  }
  auto operator<=>(const Scope&) const = default;
};

/// "", "kernel:GLOB", "range:GLOB", "benchmark:NAME", "figure", "module:GLOB" or "slowest_rank".
std::string to_string(const Scope& scope);
/// The inverse of `to_string`; nothing for any other text.
std::optional<Scope> parse_scope(std::string_view text);

/// How far a metric may move from its baseline.
struct Allowance {
  /// A fraction of the baseline if `relative` ("2%"), else in the metric's unit ("5 ms", "10pp").
  double amount = 0;
  bool relative = true;

  /// In the metric's unit, for a figure that was `baseline`.
  double room_from(double baseline) const { return amount * (relative ? std::abs(baseline) : 1); }

  bool operator==(const Allowance&) const = default;
};

/// The limits on one metric in one scope. Values are in the metric's unit.
struct Budget {
  std::string metric;
  Scope scope;
  std::optional<double> max;
  std::optional<double> min;
  std::optional<Allowance> max_increase;
  std::optional<Allowance> max_decrease;
  /// False if the check is reported but never decides the outcome.
  bool gate = true;
  /// Where the suite sets it; a default budget has no file.
  Place place;
  /// Whether each name that a range, kernel or module glob matches has a check of its own.
  bool each = false;
  /// Where a figure stands in the program's output: one of these is set.
  std::string json_key;
  std::string regex;
  /// The least that a limit on a change allows, in the metric's unit.
  double min_change = 0;

  bool needs_baseline() const { return max_increase || max_decrease; }
  /// The limit on a change in whose terms that change is shown.
  std::optional<Allowance> allowance() const { return max_increase ? max_increase : max_decrease; }
  bool operator==(const Budget&) const = default;
};

/// How a budget is applied beyond its limits, as " for each", " from the key 'rate'" or nothing.
std::string manner_of(const Budget& budget, Unit unit);

/// An allowance as a suite would have it, without a sign: "3.0%", "10.0pp", "1.20 ms".
std::string format_allowance(const Allowance& allowance, Unit unit);

}  // namespace perfgate
