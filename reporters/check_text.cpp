#include "reporters/check_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <vector>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

constexpr std::string_view k_absent = "n/a";

/// Stands for the rounding of `format_value` where a number of significant digits is expected.
constexpr int k_rounded = 0;
/// Enough for any limit that someone typed, and too few to show floating-point error.
constexpr int k_most_digits = 12;

std::string value_text(double value, Unit unit, int digits) {
  if (digits == k_rounded) {
    return format_value(value, unit);
  }
  switch (unit) {
    case Unit::nanoseconds: return format_value(value, Unit::count) + " ns";
    case Unit::bytes: return format_value(value, Unit::count) + " B";
    case Unit::bytes_per_second: return format_value(value, Unit::count) + " B/s";
    case Unit::count: return format_value(value, Unit::count);
    case Unit::fraction: return fmt::format("{:.{}g}%", value * 100, digits);
    case Unit::joules: return fmt::format("{:.{}g} J", value, digits);
    case Unit::number: break;
  }
  return fmt::format("{:.{}g}", value, digits);
}

/// The size of a change or an allowance, after `sign`.
std::string amount_text(std::string_view sign, double size, bool relative, Unit unit, int digits) {
  const std::string text = value_text(size, relative ? Unit::fraction : unit, digits);
  return std::string(sign) + (relative ? text : replace_all(text, "%", "pp"));
}

std::string signed_text(double amount, bool relative, Unit unit, int digits = k_rounded) {
  return amount == 0
             ? amount_text("", 0, relative, unit, digits)
             : amount_text(amount > 0 ? "+" : "-", std::abs(amount), relative, unit, digits);
}

/// The digits that show two values to differ; `k_rounded` if that does, or if they do not.
int digits_to_tell(std::optional<double> a, std::optional<double> b, Unit unit) {
  if (!a || !b || format_value(*a, unit) != format_value(*b, unit)) {
    return k_rounded;
  }
  for (int digits = 4; digits <= k_most_digits; ++digits) {
    if (value_text(*a, unit, digits) != value_text(*b, unit, digits)) {
      return digits;
    }
  }
  return k_rounded;
}

bool is_exact(const Check& check) {
  return check.change && check.change->interval &&
         check.change->interval->low == check.change->interval->high;
}

/// A noisy change that rounding hides is no news, but an exact one may decide the check.
int digits_for_baseline(const Check& check) {
  return is_exact(check) ? digits_to_tell(check.baseline, check.current, check.unit) : k_rounded;
}

int digits_for_values(const Check& check) {
  return std::max({digits_for_baseline(check),
                   digits_to_tell(check.current, check.budget.max, check.unit),
                   digits_to_tell(check.current, check.budget.min, check.unit)});
}

int digits_for_change(const Check& check) {
  if (!is_exact(check)) {
    return k_rounded;
  }
  const Change& change = *check.change;
  const auto& allowed = change.estimate > 0 ? check.budget.max_increase : check.budget.max_decrease;
  if (!allowed || allowed->relative != change.relative) {
    return k_rounded;
  }
  return digits_to_tell(std::abs(change.estimate), allowed->amount,
                        change.relative ? Unit::fraction : check.unit);
}

std::string change_text(const Check& check) {
  const Change& change = *check.change;
  // "+1 B" says more than "+0.0000007%", and nothing is a percentage of zero.
  if (check.baseline && check.current &&
      (digits_for_baseline(check) != k_rounded || !std::isfinite(change.estimate))) {
    return format_difference(*check.current - *check.baseline, check.unit);
  }
  return signed_text(change.estimate, change.relative, check.unit, digits_for_change(check));
}

std::string interval_text(const Check& check) {
  const Change& change = *check.change;
  if (!change.interval) {
    return "too few runs";
  }
  if (is_exact(check)) {
    return "";
  }
  if (!std::isfinite(change.interval->high - change.interval->low)) {
    return "unbounded";
  }
  return fmt::format("{} to {}", signed_text(change.interval->low, change.relative, check.unit),
                     signed_text(change.interval->high, change.relative, check.unit));
}

/// Percentages are shown as they were typed: a limit of 0.25% is not one of 0.2%.
std::string limits_text(const Check& check) {
  std::vector<std::string> parts;
  const bool fraction = check.unit == Unit::fraction;
  const auto add_allowance = [&](std::string_view sign, const std::optional<Allowance>& limit) {
    if (limit) {
      const int digits = limit->relative || fraction ? k_most_digits : digits_for_change(check);
      parts.push_back(amount_text(sign, limit->amount, limit->relative, check.unit, digits));
    }
  };
  const auto add_bound = [&](std::string_view word, std::optional<double> limit) {
    if (limit) {
      const int digits = fraction ? k_most_digits : digits_for_values(check);
      parts.push_back(fmt::format("{} {}", word, value_text(*limit, check.unit, digits)));
    }
  };
  add_allowance("+", check.budget.max_increase);
  add_allowance("-", check.budget.max_decrease);
  add_bound("min", check.budget.min);
  add_bound("max", check.budget.max);
  return parts.empty() ? "none" : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

CheckText check_text(const Check& check) {
  const int digits = digits_for_values(check);
  const auto side = [&](std::optional<double> value) {
    return value ? value_text(*value, check.unit, digits) : std::string(k_absent);
  };
  return {.baseline = check.baseline || check.budget.needs_baseline() ? side(check.baseline) : "",
          .current = side(check.current),
          .change = check.change ? change_text(check) : "",
          .interval = check.change ? interval_text(check) : "",
          .limits = limits_text(check)};
}

std::vector<double> limit_values(const Check& check) {
  std::vector<double> values;
  for (const std::optional<double>& bound : {check.budget.min, check.budget.max}) {
    if (bound) {
      values.push_back(*bound);
    }
  }
  const auto add = [&](const std::optional<Allowance>& allowed, double sign) {
    if (allowed && check.baseline) {
      const double scale = allowed->relative ? std::abs(*check.baseline) : 1;
      values.push_back(*check.baseline + sign * allowed->amount * scale);
    }
  };
  add(check.budget.max_increase, 1);
  add(check.budget.max_decrease, -1);
  return values;
}

std::string change_text(double before, double after, Unit unit) {
  return unit == Unit::fraction || before == 0
             ? format_difference(after - before, unit)
             : format_relative((after - before) / std::abs(before));
}

std::string check_name(const Check& check) {
  const std::string scope = to_string(check.budget.scope);
  return scope.empty() ? check.budget.metric : check.budget.metric + " " + scope;
}

std::string check_sentence(const Check& check) {
  const CheckText text = check_text(check);
  std::string sentence = text.baseline.empty() ? "" : text.baseline + " -> ";
  sentence += text.current + (text.change.empty() ? "" : ", " + text.change) + " (";
  if (!text.interval.empty()) {
    sentence += check.change->interval ? "95% interval " + text.interval + "; "
                                       : text.interval + " for an interval; ";
  }
  sentence += "limit " + text.limits;
  return check.budget.gate ? sentence + ")" : fmt::format("{}; {})", sentence, k_report_only);
}

}  // namespace perfgate
